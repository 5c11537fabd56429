//! The games' folder: listing its records, and adding new ones.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use lasca_host::RecordFile;
use lasca_players::Level;
use lasca_rules::{Colour, GameTree, NodeId, Position, Rules, Variant};
use lasca_store::{SizeLimit, clear_abandoned, read_text};
use lasca_study::{Opponent, Session, Setup};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::players::Players;
use crate::wire::{GameId, GameSummary};

/// The newest files that are listed.
const MAX_FILES: usize = 300;
/// The games of each that are listed at first, and when more are asked for.
const FIRST_GAMES: usize = 10;
const MAX_GAMES: usize = 2000;
const EXTENSIONS: [&str; 3] = ["txt", "pdn", "pgn"];

impl GameId {
    pub(crate) fn of(path: &Path, number: usize) -> Self {
        Self { file: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), number }
    }

    pub(crate) fn open(&self, folder: &Folder) -> Result<(RecordFile, GameTree)> {
        RecordFile::open(&record_path(folder, &self.file)?, self.number, Rules::default())
    }
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum NewGame {
    /// Without an `engine_side`, it is for two people.
    Play {
        engine_side: Option<Colour>,
        player: String,
        level: Level,
        rules: Variant,
        clock: Option<String>,
    },
    /// A position, or the text of one or more records.
    Study {
        text: String,
        #[serde(default)]
        rules: Variant,
    },
}

impl NewGame {
    /// Writes it as a new file, and returns its first game.
    pub(crate) fn create(self, folder: &Folder, players: &Players) -> Result<GameId> {
        let text = match self {
            Self::Play { engine_side, player, level, rules, clock } => {
                players.load(&player)?;
                let opponent = Opponent { name: player, level: Some(level), has_levels: true };
                let clock = clock.map(|it| it.parse()).transpose()?;
                let setup = Setup { opponent, engine_side, clock, ..Setup::default() };
                Session::new(GameTree::new(rules_of(rules), Position::start()), setup)
                    .tree()
                    .to_string()
            }
            Self::Study { text, rules } => as_records(&text, rules_of(rules))?,
        };
        fs::create_dir_all(&folder.0).with_context(|| folder.0.display().to_string())?;
        Ok(GameId::of(&RecordFile::write_in(&folder.0, &text)?, 1))
    }
}

fn rules_of(variant: Variant) -> Rules {
    Rules { variant, ..Rules::default() }
}

fn as_records(text: &str, rules: Rules) -> Result<String> {
    let as_position =
        text.parse::<Position>().map(|position| GameTree::new(rules, position).to_string());
    let games =
        GameTree::read_each(text, rules).map(|game| game.map(|(tree, _)| tree.to_string() + "\n"));
    match (as_position, games.collect::<Result<String, _>>()) {
        (Ok(record), _) | (_, Ok(record)) => Ok(record),
        (Err(cause), Err(lasca_rules::RecordError::Empty)) => {
            Err(cause).context("this has no moves, and is not a position")
        }
        (_, Err(cause)) => Err(cause.into()),
    }
}

/// Only a plain file counts, since reading a pipe or a device could wait for ever.
fn record_path(folder: &Folder, name: &str) -> Result<PathBuf> {
    let is_known = |own: &OsStr| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known));
    ensure!(
        Path::new(name).extension().is_some_and(is_known),
        "a record's name ends in .txt, .pdn or .pgn"
    );
    let path = folder.entry(name)?;
    ensure!(path.is_file(), "{name} is not a file");
    Ok(path)
}

/// The first games of the newest files.
pub(crate) fn list(folder: &Folder) -> Vec<Value> {
    clear_abandoned(&folder.0);
    let files = folder.list().into_iter().filter_map(|(name, _)| record_path(folder, &name).ok());
    files.take(MAX_FILES).flat_map(|path| games_in(&path, FIRST_GAMES)).collect()
}

/// As many games of one file as are ever listed.
pub(crate) fn list_file(folder: &Folder, name: &str) -> Result<Vec<Value>> {
    Ok(games_in(&record_path(folder, name)?, MAX_GAMES))
}

/// The last game `has_more` if any were left out. A file that cannot be read has its `error`.
fn games_in(path: &Path, most: usize) -> Vec<Value> {
    let read = || -> Result<Vec<Value>> {
        let text = read_text(path, SizeLimit::DATA)?;
        let mut games = GameTree::read_each(&text, Rules::default());
        let described = games.by_ref().take(most).map(|game| Ok(json!(describe(&game?.0))));
        let mut described: Vec<Value> = described.collect::<Result<_>>()?;
        if games.next().is_some() {
            described[most - 1]["has_more"] = true.into();
        }
        Ok(described)
    };
    let mut games = read().unwrap_or_else(|cause| vec![json!({ "error": format!("{cause:#}") })]);
    let changed = path.metadata().and_then(|it| it.modified()).ok();
    let changed = changed.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    for (number, game) in (1..).zip(&mut games) {
        (game["id"], game["changed"]) =
            (json!(GameId::of(path, number)), changed.unwrap_or_default().as_secs().into());
    }
    games
}

pub(crate) fn describe(tree: &GameTree) -> GameSummary {
    let title = match (tree.tag("White"), tree.tag("Black"), tree.tag("Event")) {
        (Some(white), Some(black), _) => format!("{white} – {black}"),
        (.., Some(event)) => event.to_owned(),
        _ if tree.children(NodeId::ROOT).is_empty() => "A position".to_owned(),
        _ => "An untitled game".to_owned(),
    };
    GameSummary {
        title: title.chars().take(200).collect(),
        plies: tree.ply(tree.end_of_line(NodeId::ROOT)),
        result: tree.result_text(),
        is_in_play: !Setup::resuming(tree).is_study,
    }
}
