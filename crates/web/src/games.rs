//! The games' folder: listing its records, and adding new ones.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use lasca_files::{NewFile, read_text};
use lasca_host::RecordFile;
use lasca_rules::{Colour, GameTree, NodeId, Position, Rules, Variant};
use lasca_study::{Level, Opponent, Session, Setup};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::players::Players;

/// The newest games that are listed.
const MAX_LISTED: usize = 300;
const EXTENSIONS: [&str; 3] = ["txt", "pdn", "pgn"];

/// A game in the folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GameId {
    pub file: String,
    /// From 1.
    pub number: usize,
}

impl GameId {
    pub(crate) fn of(path: &Path, number: usize) -> Self {
        Self { file: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), number }
    }

    pub(crate) fn open(&self, folder: &Folder) -> Result<(RecordFile, GameTree)> {
        ensure!(is_record(&self.file), "a record's name ends in .txt, .pdn or .pgn");
        RecordFile::open(&folder.entry(&self.file)?, self.number, Rules::default())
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
                players.searcher(&player)?;
                let mut setup = Setup::default();
                setup.opponent = Opponent { name: player, level: Some(level), has_levels: true };
                (setup.engine_side, setup.clock) =
                    (engine_side, clock.map(|it| it.parse()).transpose()?);
                Session::new(GameTree::new(rules_of(rules), Position::start()), setup)
                    .tree()
                    .to_string()
            }
            Self::Study { text, rules } => as_records(&text, rules_of(rules))?,
        };
        fs::create_dir_all(&folder.0).with_context(|| folder.0.display().to_string())?;
        let path = RecordFile::free_name(&folder.0);
        NewFile::create(&path, text.as_bytes()).with_context(|| path.display().to_string())?;
        Ok(GameId::of(&path, 1))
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
        (Ok(record), _) | (_, Ok(record)) => {
            ensure!(
                record.len() <= lasca_files::MAX_TEXT_BYTES,
                "there are too many games for one file"
            );
            Ok(record)
        }
        (Err(cause), Err(lasca_rules::RecordError::Empty)) => {
            Err(cause).context("this has no moves, and is not a position")
        }
        (_, Err(cause)) => Err(cause.into()),
    }
}

fn is_record(name: &str) -> bool {
    Path::new(name)
        .extension()
        .is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// The newest games. A file that cannot be read is listed with its `error`.
pub(crate) fn list(folder: &Folder) -> Vec<Value> {
    let games_in = |(file, changed): (String, SystemTime)| {
        let changed = changed.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        let read = || -> Result<Vec<Value>> {
            let text = read_text(&folder.entry(&file)?)?;
            let games = GameTree::read_each(&text, Rules::default()).take(MAX_LISTED);
            games.map(|game| Ok(describe(&game?.0))).collect()
        };
        let mut games =
            read().unwrap_or_else(|cause| vec![json!({ "error": format!("{cause:#}") })]);
        for (number, game) in (1..).zip(&mut games) {
            (game["id"], game["changed"]) =
                (json!(GameId { file: file.clone(), number }), changed.into());
        }
        games
    };
    folder
        .list()
        .into_iter()
        .filter(|(name, _)| is_record(name))
        .flat_map(games_in)
        .take(MAX_LISTED)
        .collect()
}

pub(crate) fn describe(tree: &GameTree) -> Value {
    let title = match (tree.tag("White"), tree.tag("Black"), tree.tag("Event")) {
        (Some(white), Some(black), _) => format!("{white} – {black}"),
        (.., Some(event)) => event.to_owned(),
        _ if tree.children(NodeId::ROOT).is_empty() => "A position".to_owned(),
        _ => "An untitled game".to_owned(),
    };
    json!({
        "title": title.chars().take(200).collect::<String>(),
        "plies": tree.ply(tree.end_of_line(NodeId::ROOT)),
        "result": tree.result_text(),
        "is_in_play": !Setup::resuming(tree).is_study,
    })
}
