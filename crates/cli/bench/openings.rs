//! The positions that a benchmark's pairs start from.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use lasca_arena::positions;
use lasca_rules::{Position, Rules};
use lasca_store::SizeLimit;

use crate::output::{counted, note};
use crate::user_files;

const MAX_OPENINGS: usize = 1_000_000;

/// The distinct openings in a user's file: the first `pairs`, or all.
pub(super) fn read(path: &Path, rules: Rules, pairs: Option<usize>) -> Result<Vec<Position>> {
    let (name, mut openings) = (user_files::name(path), Vec::new());
    positions::read(
        &name,
        &user_files::read(path, SizeLimit::DATA)?,
        rules,
        &mut |_, position| {
            ensure!(openings.len() < MAX_OPENINGS, "over the limit of {MAX_OPENINGS} positions");
            ensure!(rules.outcome(&position).is_none(), "the game is already over");
            openings.push(position);
            Ok(())
        },
    )?;
    let (listed, mut seen) = (openings.len(), HashSet::new());
    openings.retain(|opening| seen.insert(opening.key()));
    if openings.len() < listed {
        let repeats = counted(listed - openings.len(), "opening");
        note!("warning: {name} repeats {repeats}; each is played once");
    }
    let (found, wanted) = (openings.len(), pairs.unwrap_or(openings.len()));
    ensure!(
        wanted <= found,
        "{name} has {}, too few for {wanted} pairs",
        counted(found, "distinct opening")
    );
    openings.truncate(wanted);
    Ok(openings)
}
