//! Game records from a user's file or command line.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use lasca_host::RecordFile;
use lasca_rules::{Colour, Game, GameTree, Naming, Position, Record, RecordError, Rules};

use crate::diagram::diagram;
use crate::options::RulesArgs;
use crate::output::printable;

/// The `number`th game in a file, from 1.
pub(crate) fn open(
    path: &Path,
    number: u32,
    flags: RulesArgs,
    untagged: Rules,
    naming: Naming,
) -> Result<(RecordFile, GameTree)> {
    let (file, tree) = RecordFile::open(path, number as usize, untagged).map_err(|cause| {
        cause.downcast().map_or_else(
            |other| other,
            |fault| explain(&path.display().to_string(), &fault, naming),
        )
    })?;
    check_rules(path, number as usize, &tree, flags).map(|()| (file, tree))
}

/// A game's own tags give its rules, and a flag must not contradict them.
pub(crate) fn check_rules(
    path: &Path,
    number: usize,
    tree: &GameTree,
    flags: RulesArgs,
) -> Result<()> {
    ensure!(
        flags.over(tree.rules()) == tree.rules(),
        "{}: the tags of game {number} give other rules than the flags; change one or the other",
        path.display()
    );
    Ok(())
}

/// The game that `--position` and `--moves` give.
pub(crate) fn from_flags(
    position: &Position,
    moves: &[String],
    rules: Rules,
    naming: Naming,
) -> Result<Game> {
    let text = format!("[Position \"{position}\"] {{}} {}", moves.join(" "));
    let mut played =
        Record::read_all(&text, rules).map_err(|cause| explain("--moves", &cause, naming))?;
    // A record may start with a title, but this may not.
    let is_whole = played.len() == 1 && played[0].game.moves().is_empty() == moves.is_empty();
    ensure!(is_whole, "--moves: cannot read {:?} as moves such as c3-d4 e5xc3", moves.join(" "));
    Ok(played.remove(0).game)
}

/// The error with its place and, for a refused move, the board at that point.
pub(crate) fn explain(place: &str, error: &RecordError, naming: Naming) -> anyhow::Error {
    let message = printable(&format!("{place}, {error}"));
    match error {
        RecordError::Move { game, .. } => {
            let position = game.position();
            anyhow!(
                "{message}\n{}\n{}",
                diagram(position, Colour::White, naming),
                naming.position(position)
            )
        }
        _ => anyhow!(message),
    }
}
