//! Which puzzles have been solved. The terminal and the browser share the file.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use lasca_rules::Position;
use lasca_store::{Edit, NewFile, SizeLimit, decode, from_versioned_json, read_text};
use lasca_study::Credit;
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "puzzles.json";
const FORMAT: u32 = 1;

/// A person's solved puzzles. They are kept by position, so they outlast a change of the collection.
#[derive(Debug, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    #[serde(default)]
    solved: BTreeMap<String, Credit>,
}

impl Progress {
    /// What a games' folder records, which is nothing if it has no such file.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.is_file() {
            return Ok(Self::default());
        }
        let text = read_text(&path, SizeLimit::SETTINGS);
        Self::parse(&path, &text.with_context(|| path.display().to_string())?)
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        from_versioned_json(text, FORMAT, |cause| format!("{cause}; mend or delete it"))
            .with_context(|| path.display().to_string())
    }

    /// How the puzzle at a position was solved at best, if it has been.
    pub fn credit(&self, position: &Position) -> Option<Credit> {
        self.solved.get(&position.to_string()).copied()
    }

    /// Reads the file afresh first, since another program may have added to it.
    pub(crate) fn record(folder: &Path, position: &Position, credit: Credit) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let name = || path.display().to_string();
        fs::create_dir_all(folder).with_context(name)?;
        match NewFile::create(&path, &Self::default().to_json()?) {
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
                Err(cause).with_context(name)?
            }
            _ => {}
        }
        let edit = Edit::begin(&path).with_context(name)?;
        let mut progress = Self::parse(&path, &decode(edit.contents()).with_context(name)?)?;
        let best = progress.solved.entry(position.to_string()).or_insert(credit);
        *best = credit.max(*best);
        edit.commit(&progress.to_json()?).with_context(name)
    }

    fn to_json(&self) -> Result<Vec<u8>> {
        Ok((serde_json::to_string_pretty(self)? + "\n").into_bytes())
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self { format: FORMAT, solved: BTreeMap::new() }
    }
}
