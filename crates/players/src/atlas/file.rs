//! An atlas as a file. It holds no position: each entry is found again from its parent's move.

use lasca_rules::Rules;
use lasca_store::Stored;
use serde::{Deserialize, Serialize};

use super::{Atlas, EdgeId, Entry, Finding};

#[derive(Serialize, Deserialize)]
pub(super) struct Packed {
    rules: Rules,
    origin: String,
    entries: Vec<(Option<EdgeId>, Vec<Finding>)>,
}

impl Stored for Atlas {
    const MAGIC: [u8; 8] = *b"LASCAatl";
    const VERSION: u32 = 1;
    const NOUN: &'static str = "atlas";
}

impl From<Atlas> for Packed {
    fn from(Atlas { rules, origin, entries, .. }: Atlas) -> Self {
        let pack = |entry: Entry| {
            (entry.parent, entry.edges.into_iter().map(|edge| edge.search).collect())
        };
        Self { rules, origin, entries: entries.into_iter().map(pack).collect() }
    }
}

impl TryFrom<Packed> for Atlas {
    type Error = &'static str;

    fn try_from(Packed { rules, origin, entries }: Packed) -> Result<Self, &'static str> {
        let mut atlas = Self::new(rules, origin);
        for (parent, findings) in entries {
            let is_known = |EdgeId { entry, edge }| {
                atlas.entries.get(entry).is_some_and(|entry| edge < entry.edges.len())
            };
            if !parent.map_or(atlas.entries.is_empty(), is_known) {
                return Err("a position follows none before it");
            }
            let position = atlas.reached_by(parent);
            if findings.is_empty() || findings.len() != position.legal_moves(rules.variant).len() {
                return Err("a position has other moves than the legal ones");
            }
            atlas.add(parent, position, findings);
        }
        atlas.back_up();
        Ok(atlas)
    }
}
