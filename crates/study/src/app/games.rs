//! Stored games: making them, and describing them in a list.

use anyhow::{Context, Result, bail};
use lasca_players::Level;
use lasca_rules::{Colour, GameTree, NodeId, Outcome, Position, RecordError, Rules, Variant};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::opponent_name;
use crate::session::{PERSON, nameless};
use crate::view::Board;
use crate::wording::ending;
use crate::{Opponent, Session, Setup};

const NAME_TAG: &str = "Event";
const MAX_NAME_CHARS: usize = 200;

/// A stored game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GameId {
    /// The name of its file.
    pub file: String,
    /// Its place there, from 1.
    pub number: usize,
}

/// What to make a new file of.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum NewGame {
    /// A game to play.
    Play {
        /// `None` for two people.
        engine_side: Option<Colour>,
        /// The opponent's id, which the shell must check.
        player: String,
        /// Its level.
        level: Level,
        /// The rules.
        rules: Variant,
        /// The time control.
        clock: Option<String>,
        /// Where to begin, if not at the usual start.
        position: Option<String>,
        /// The plies that draw, if not the usual number.
        draw_plies: Option<u16>,
    },
    /// A position, or one or more records.
    Study {
        /// Its text.
        text: String,
        /// The rules, unless the text gives them.
        #[serde(default)]
        rules: Variant,
    },
}

impl NewGame {
    /// The record of each of its games. There is at least one.
    pub fn into_records(self) -> Result<Vec<String>> {
        match self {
            Self::Play { engine_side, player, level, rules, clock, position, draw_plies } => {
                let draw_plies = draw_plies.unwrap_or(Rules::default().draw_plies);
                let (rules, start) = (
                    Rules { variant: rules, draw_plies },
                    position.as_deref().unwrap_or("startpos").parse()?,
                );
                if let Some(reason) = ending(rules, &start) {
                    bail!("No game can begin there. {reason}");
                }
                let opponent = Opponent { name: player, level: Some(level), has_levels: true };
                let clock = clock.map(|it| it.parse()).transpose()?;
                let setup = Setup { opponent, engine_side, clock, ..Setup::default() };
                Ok(vec![Session::new(GameTree::new(rules, start), setup).tree().to_string()])
            }
            Self::Study { text, rules } => {
                Ok(read_position_or_games(&text, rules)?.iter().map(GameTree::to_string).collect())
            }
        }
    }
}

/// There is at least one.
pub(super) fn read_position_or_games(text: &str, variant: Variant) -> Result<Vec<GameTree>> {
    let rules = Rules { variant, ..Rules::default() };
    match (text.parse::<Position>(), GameTree::read_all(text, rules)) {
        (Ok(position), _) => Ok(vec![GameTree::new(rules, position)]),
        (Err(cause), Err(RecordError::Empty)) => {
            Err(cause).context("this has no moves, and is not a position")
        }
        (_, games) => Ok(games?),
    }
}

/// Whether a game between two people is an earlier one with a move or two more, and with all else
/// that it had. That is how a game comes back from a friend.
pub fn is_next_turn(game: &GameTree, earlier: &GameTree) -> bool {
    let (plies, setup) = (earlier.ply(earlier.end()), Setup::resuming(earlier));
    let added = Vec::from_iter(game.line_from(NodeId::ROOT).skip(plies + 1));
    if plies == 0
        || !(1..=2).contains(&added.len())
        || setup.is_study
        || setup.engine_side.is_some()
    {
        return false;
    }
    let mut before = game.clone();
    before.remove(added[0]);
    before.result = None;
    before == *earlier
}

/// A game with another name, or with an empty one, none.
pub fn renamed(mut tree: GameTree, name: &str) -> GameTree {
    let name = String::from_iter(name.trim().chars().take(MAX_NAME_CHARS));
    tree.set_tag(NAME_TAG, Some(name.as_str()).filter(|name| !name.is_empty()));
    tree
}

/// Who plays a side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Seat {
    name: String,
    level: Option<u8>,
}

impl Seat {
    fn new(tree: &GameTree, setup: &Setup, colour: Colour) -> Self {
        let Opponent { name, level, .. } = &setup.opponent;
        let name = match tree.tag(&colour.to_string()) {
            _ if setup.engine_side == Some(colour) => {
                return Self { name: opponent_name(name), level: level.map(Level::number) };
            }
            Some(PERSON) => "You".to_owned(),
            Some(name) if name != nameless(colour) => name.chars().take(MAX_NAME_CHARS).collect(),
            _ => colour.to_string(),
        };
        Self { name, level: None }
    }
}

/// A game at a glance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct GameSummary {
    /// The name that it has been given, or nothing.
    name: String,
    /// White and Black.
    seats: [Seat; 2],
    /// The side of the person who played the engine.
    person: Option<Colour>,
    plies: usize,
    result: &'static str,
    winner: Option<Colour>,
    is_in_play: bool,
    is_own_game: bool,
    rules: Variant,
    /// The last position.
    board: Board,
}

impl From<&GameTree> for GameSummary {
    fn from(tree: &GameTree) -> Self {
        let (setup, end) = (Setup::resuming(tree), tree.end());
        let name = tree.tag(NAME_TAG).or(tree.title().lines().next()).unwrap_or_default();
        Self {
            name: name.chars().take(MAX_NAME_CHARS).collect(),
            seats: Colour::ALL.map(|colour| Seat::new(tree, &setup, colour)),
            person: setup.engine_side.map(|side| !side),
            plies: tree.ply(end),
            result: tree.result_text(),
            winner: tree.result.and_then(Outcome::winner),
            is_in_play: !setup.is_study && tree.result.is_none(),
            is_own_game: !setup.is_study,
            rules: tree.rules().variant,
            board: Board(*tree.position(end)),
        }
    }
}

/// A row in the list of games.
#[derive(Debug, Serialize, TS)]
pub struct ListedGame {
    id: GameId,
    /// When its file was last changed, in seconds since 1970.
    changed: f64,
    /// `None` if the file cannot be read.
    summary: Option<GameSummary>,
    /// Why not.
    error: Option<String>,
    /// Whether its file has other games.
    has_others: bool,
    /// Whether games after this one were left out.
    has_more: bool,
}

impl ListedGame {
    /// The games of a file that are listed at first.
    pub const FIRST_OF_A_FILE: usize = 10;
    /// Those that are listed when more are asked for.
    pub const MOST_OF_A_FILE: usize = 2000;
}

/// The first games of a file, or else one row that says why it cannot be read.
pub fn list_games(file: &str, changed: f64, text: Result<String>, most: usize) -> Vec<ListedGame> {
    let row = |number: usize| ListedGame {
        id: GameId { file: file.to_owned(), number },
        changed,
        summary: None,
        error: None,
        has_others: false,
        has_more: false,
    };
    let read = |text: String| -> Result<Vec<ListedGame>> {
        let mut games = GameTree::read_each(&text, Rules::default());
        let summaries = games.by_ref().take(most).map(|game| Ok(GameSummary::from(&game?.0)));
        let summaries = summaries.collect::<Result<Vec<_>>>()?;
        let (has_others, has_more) = (summaries.len() > 1, games.next().is_some());
        let listed = |(number, summary): (usize, GameSummary)| ListedGame {
            summary: Some(summary),
            has_others,
            has_more: has_more && number == most,
            ..row(number)
        };
        Ok((1..).zip(summaries).map(listed).collect())
    };
    text.and_then(read)
        .unwrap_or_else(|cause| vec![ListedGame { error: Some(format!("{cause:#}")), ..row(1) }])
}
