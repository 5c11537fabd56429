//! Game records from a user's file or command line.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use lasca_rules::{Colour, Record, RecordError, Rules};

use crate::notation::{Naming, diagram};
use crate::options::RulesArgs;
use crate::output::printable;
use crate::text_file;

/// Every game in a file. A game's own tags give its rules, and a flag must not contradict them.
pub(crate) fn read_file(path: &Path, flags: RulesArgs, untagged: Rules) -> Result<Vec<Record>> {
    let name = path.display().to_string();
    let records = Record::read_all(&text_file::read(path)?, untagged)
        .map_err(|cause| explain(&name, &cause))?;
    for (number, record) in (1..).zip(&records) {
        let rules = record.game.rules();
        ensure!(
            flags.over(rules) == rules,
            "{name}: the tags of game {number} give other rules than the flags; change one or the other"
        );
    }
    Ok(records)
}

/// The `number`th game in a file, from 1.
pub(crate) fn read_one(
    path: &Path,
    number: u32,
    flags: RulesArgs,
    untagged: Rules,
) -> Result<Record> {
    let records = read_file(path, flags, untagged)?;
    let missing = format!("{} has no game {number}; it has {}", path.display(), records.len());
    records.into_iter().nth((number as usize).wrapping_sub(1)).context(missing)
}

/// The error with its place and, for a refused move, the board at that point.
pub(crate) fn explain(place: &str, error: &RecordError) -> anyhow::Error {
    let message = printable(&format!("{place}, {error}"));
    match error {
        RecordError::Move { game, .. } => anyhow!(
            "{message}\n{}\n{}",
            diagram(game.position(), Colour::White, Naming::Algebraic),
            game.position()
        ),
        _ => anyhow!(message),
    }
}
