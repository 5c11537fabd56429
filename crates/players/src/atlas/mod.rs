//! The opening atlas: searched positions, with their scores backed up by negamax.
//!
//! Only positions with a choice are entries. Transpositions and mirror images share one.

mod book;
mod file;
mod growth;
mod names;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use lasca_rules::{Move, Position, Rules};
use lasca_search::{Line, Score};
use lasca_store::Stored;
use serde::{Deserialize, Serialize};

pub(crate) use book::WithBook;
pub use names::{NAMED_OPENINGS, opening_name};

/// A main line ends at the first entry past this many plies, since lines can go round in circles.
const LINE_PLIES: usize = 40;

/// A book of openings, grown from the start by [`Atlas::grow`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "file::Packed", into = "file::Packed")]
pub struct Atlas {
    rules: Rules,
    origin: String,
    /// In the order in which they were searched. The start is the first.
    entries: Vec<Entry>,
    /// The place in `entries` of each [`key`].
    places: HashMap<u64, usize>,
}

/// A searched position.
#[derive(Clone, Debug)]
struct Entry {
    position: Position,
    /// The move by which it was first reached. The start has none.
    parent: Option<EdgeId>,
    /// One for each legal move, in their order.
    edges: Vec<Edge>,
}

/// A move, with the forced moves that follow it.
#[derive(Clone, Debug)]
struct Edge {
    played: Move,
    search: Finding,
    /// The [`key`] of the next position with a choice, and whether the same side has that choice.
    next: u64,
    keeps_mover: bool,
    /// Backed up from the next position if that is an entry, and otherwise the search's.
    score: Score,
}

/// What a search said of a move.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Finding {
    hundredths: i16,
    /// The next few choices that it expected, each as an index among the legal moves.
    choices: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct EdgeId {
    entry: usize,
    edge: usize,
}

impl Atlas {
    /// An atlas with no position yet. `origin` says what searches it.
    pub fn new(rules: Rules, origin: String) -> Self {
        Self { rules, origin, entries: Vec::new(), places: HashMap::new() }
    }

    /// The one in this program, which is of the default rules.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Atlas> = LazyLock::new(|| {
            Atlas::from_bytes(crate::Asset::Atlas.bytes().expect("it has been supplied"))
                .expect("the built-in atlas is sound")
        });
        &BUILTIN
    }

    /// The rules that it holds for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// What searched its positions.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// How many positions it has searched.
    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    /// Every legal move with its main line, best first, or none if the atlas ends before here.
    pub fn lines(&self, position: &Position) -> Vec<Line> {
        let mut forced = Vec::new();
        let choice = next_choice(self.rules, *position, &mut forced);
        let Some((entry, _)) = self.find(&choice) else { return Vec::new() };
        let mut edges = Vec::from_iter(&entry.edges);
        edges.sort_by_key(|edge| Reverse(edge.score));
        edges.truncate(if forced.is_empty() { usize::MAX } else { 1 });
        let line = |edge: &Edge| {
            let score = if choice.mover() == position.mover() { edge.score } else { -edge.score };
            Line::new(score, [&forced[..], &self.main_line(choice, edge).0].concat())
        };
        edges.into_iter().map(line).collect()
    }

    /// An edge of the entry for `position` and the best play after it, as moves on that board, and
    /// how many entries they pass through.
    fn main_line<'a>(&'a self, mut position: Position, mut edge: &'a Edge) -> (Vec<Move>, usize) {
        let (mut moves, mut passed) = (Vec::new(), 0);
        while let Some((entry, is_mirrored)) = self.find(&position) {
            if passed > 0 {
                edge = entry.best();
            }
            let turned = |played: Move| if is_mirrored { played.mirrored() } else { played };
            let played = turned(edge.played);
            moves.push(played);
            position = next_choice(self.rules, position.after(played), &mut moves);
            passed += 1;
            if !self.places.contains_key(&edge.next) {
                moves.extend(self.expected(entry, edge).into_iter().map(turned));
            } else if moves.len() >= LINE_PLIES {
                break;
            }
        }
        (moves, passed)
    }

    /// The moves that the search expected after an edge.
    fn expected(&self, entry: &Entry, edge: &Edge) -> Vec<Move> {
        let (mut position, mut moves) = (self.after(entry, edge), Vec::new());
        for &index in &edge.search.choices {
            let legal = position.legal_moves(self.rules.variant);
            let Some(&played) = legal.get(usize::from(index)) else { break };
            moves.push(played);
            position = next_choice(self.rules, position.after(played), &mut moves);
        }
        moves
    }

    /// The entry for a position, and whether that is its mirror image.
    fn find(&self, position: &Position) -> Option<(&Entry, bool)> {
        let entry = &self.entries[*self.places.get(&key(position))?];
        Some((entry, entry.position.key() != position.key()))
    }

    /// The next position with a choice, or the end of the game.
    fn after(&self, entry: &Entry, edge: &Edge) -> Position {
        next_choice(self.rules, entry.position.after(edge.played), &mut Vec::new())
    }
}

impl Entry {
    /// The first of the best moves.
    fn best(&self) -> &Edge {
        self.edges.iter().min_by_key(|edge| Reverse(edge.score)).expect("an entry has a choice")
    }
}

/// Plays forced moves, adding each to `forced`, until there is a choice or the game is over.
fn next_choice(rules: Rules, mut position: Position, forced: &mut Vec<Move>) -> Position {
    /// Forced captures could in principle recur for ever.
    const MOST_PLIES: usize = 200;
    for _ in 0..MOST_PLIES {
        match position.legal_moves(rules.variant)[..] {
            [only] if rules.outcome(&position).is_none() => {
                forced.push(only);
                position.play(only);
            }
            _ => break,
        }
    }
    position
}

/// The same for a position and its mirror image, whatever the quiet count.
fn key(position: &Position) -> u64 {
    position.key().min(position.mirrored().key())
}
