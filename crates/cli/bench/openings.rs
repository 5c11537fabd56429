//! The positions that a benchmark's pairs start from.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use lasca_rules::{Position, Rules};

use crate::output::note;
use crate::positions;

/// The distinct openings in a user's file: the first `pairs`, or all.
pub(super) fn read(path: &Path, rules: Rules, pairs: Option<usize>) -> Result<Vec<Position>> {
    let name = path.display();
    let mut openings =
        positions::read(path, rules, |position| positions::check_playable(rules, position))?;
    let (listed, mut seen) = (openings.len(), HashSet::new());
    openings.retain(|opening| seen.insert(opening.key()));
    if openings.len() < listed {
        note!("warning: {name} repeats {} openings; each is played once", listed - openings.len());
    }
    let (found, wanted) = (openings.len(), pairs.unwrap_or(openings.len()));
    ensure!(wanted <= found, "{name} has {found} distinct openings, too few for {wanted} pairs");
    openings.truncate(wanted);
    Ok(openings)
}
