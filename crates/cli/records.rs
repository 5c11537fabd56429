//! Game records from a user's file or command line.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use lasca_host::RecordFile;
use lasca_rules::{Colour, Game, GameTree, Naming, Position, RecordError, Rules};
use lasca_store::SizeLimit;

use crate::diagram::diagram;
use crate::options::RulesArgs;
use crate::output::printable;
use crate::user_files;

/// The `number`th game in a file, from 1, and the file if the game can be saved back to it.
pub(crate) fn open(
    path: &Path,
    number: u32,
    flags: RulesArgs,
    untagged: Rules,
    naming: Naming,
) -> Result<(Option<RecordFile>, GameTree)> {
    let (text, name) = (user_files::read(path, SizeLimit::DATA)?, user_files::name(path));
    let (file, tree) =
        RecordFile::with_text(path, text, number as usize, untagged).map_err(|cause| {
            cause.downcast().map_or_else(|other| other, |fault| explain(&name, &fault, naming))
        })?;
    check_rules(path, number as usize, &tree, flags)?;
    Ok((Some(file).filter(|_| !user_files::is_stream(path)), tree))
}

/// A file of records that has been checked to its end. Its games are read again one at a time, so
/// that a faulty file gives no results, and a large one is never in memory as trees.
pub(crate) struct Records {
    text: String,
    untagged: Rules,
    /// The plies in each game's main line.
    pub lengths: Vec<usize>,
}

impl Records {
    pub(crate) fn read(
        path: &Path,
        flags: RulesArgs,
        untagged: Rules,
        naming: Naming,
    ) -> Result<Self> {
        let (text, mut lengths) = (user_files::read(path, SizeLimit::DATA)?, Vec::new());
        for (number, game) in (1..).zip(GameTree::read_each(&text, untagged)) {
            let (tree, _) =
                game.map_err(|cause| explain(&user_files::name(path), &cause, naming))?;
            check_rules(path, number, &tree, flags)?;
            lengths.push(tree.ply(tree.end()));
        }
        Ok(Self { text, untagged, lengths })
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = GameTree> {
        GameTree::read_each(&self.text, self.untagged).flatten().map(|(tree, _)| tree)
    }
}

/// A game's own tags give its rules, and a flag must not contradict them.
fn check_rules(path: &Path, number: usize, tree: &GameTree, flags: RulesArgs) -> Result<()> {
    ensure!(
        flags.over(tree.rules()) == tree.rules(),
        "{}: the tags of game {number} give other rules than the flags; change one or the other",
        user_files::name(path)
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
    let played =
        GameTree::read_all(&text, rules).map_err(|cause| explain("--moves", &cause, naming))?;
    // A record may start with a title, but this may not.
    let is_whole =
        played.len() == 1 && played[0].main_line().moves().is_empty() == moves.is_empty();
    ensure!(is_whole, "--moves: cannot read {:?} as moves such as c3-d4 e5xc3", moves.join(" "));
    Ok(played[0].main_line())
}

/// The error with its place and, for a refused move, the board at that point.
fn explain(place: &str, error: &RecordError, naming: Naming) -> anyhow::Error {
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
