use lasca_rules::{Move, Position};

use crate::{Limits, Score};

/// A search together with its evaluator. It keeps what it has learnt from move to move.
pub trait Engine: Send {
    /// Searches a position, and reports to `progress` as its opinion deepens.
    /// The analysis has a line unless the position has no legal move.
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis;

    /// Forgets every earlier search, so that the next is the same as a new engine's.
    fn forget(&mut self);
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Analysis {
    /// The best lines, best first, each with a different first move.
    pub lines: Vec<Line>,
    /// See [`Limits::depth`].
    pub depth: usize,
    /// See [`Limits::nodes`].
    pub nodes: u64,
}

impl Analysis {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }
}

/// A move and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Line {
    /// The prospects of the side that plays the first move.
    pub score: Score,
    /// At least one move.
    pub moves: Vec<Move>,
}

impl Line {
    /// A line of at least one move.
    pub fn new(score: Score, moves: Vec<Move>) -> Self {
        Self { score, moves }
    }
}
