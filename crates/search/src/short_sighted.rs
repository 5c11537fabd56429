use std::cmp::Reverse;

use lasca_rules::{Outcome, Position, Rules};

use crate::{Analysis, Engine, Limits, Line, Score, Scorer};

/// Minimax to a fixed horizon, with no quiescence search. Like a beginner, it judges a position in
/// the middle of an exchange, and so misses whatever the next capture brings.
///
/// [`Limits::depth`] is its horizon, in plies of every kind. It heeds no other limit.
#[derive(Clone, Debug)]
pub struct ShortSighted<S> {
    rules: Rules,
    scorer: S,
    nodes: u64,
}

impl<S: Scorer> ShortSighted<S> {
    /// A search that scores the positions at its horizon with `scorer`.
    pub fn new(rules: Rules, scorer: S) -> Self {
        Self { rules, scorer, nodes: 0 }
    }

    fn minimax(&mut self, position: &Position, ply: usize, horizon: usize) -> Score {
        self.nodes += 1;
        match self.rules.outcome(position) {
            Some(Outcome::Win(_)) => Score::loss_in(ply),
            Some(Outcome::Draw) => Score::DRAW,
            None if ply >= horizon => self.scorer.score(position),
            None => {
                let moves = position.legal_moves(self.rules.variant);
                let scores = moves
                    .iter()
                    .map(|&legal| -self.minimax(&position.after(legal), ply + 1, horizon));
                scores.max().expect("an unfinished game has a move")
            }
        }
    }
}

impl<S: Scorer + Send> Engine for ShortSighted<S> {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        _: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let (depth, moves) =
            (limits.depth.unwrap_or(1).into(), position.legal_moves(self.rules.variant));
        self.nodes = 0;
        let line = |&legal| Line {
            score: -self.minimax(&position.after(legal), 1, depth),
            moves: vec![legal],
        };
        let mut lines: Vec<Line> = moves.iter().map(line).collect();
        lines.sort_by_key(|line| Reverse(line.score));
        lines.truncate(limits.lines.max(1));
        Analysis { lines, depth, nodes: self.nodes }
    }

    fn forget(&mut self) {}
}
