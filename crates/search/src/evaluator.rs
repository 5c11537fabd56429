use lasca_rules::{Move, Position, Rules};

use crate::{Score, Value};

/// What tree search asks about a leaf.
pub trait Evaluator {
    /// Returns the position's value, and writes one policy logit for each of `moves`, which are
    /// all of its legal moves or none.
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> Value;
}

/// What alpha-beta asks about a position in which the mover has no capture.
pub trait Scorer {
    /// Estimates the position. Successive positions are alike, so a scorer can keep state from one
    /// to the next; its answer must not depend on that state.
    fn score(&mut self, position: &Position) -> Score;
}

/// A draw this many plies away, or more, is treated as out of sight.
pub const DRAW_HORIZON: u16 = 48;

/// The plies left before the draw, up to [`DRAW_HORIZON`]. This is all that an evaluation may know
/// of the quiet count, because cached results are shared between positions that agree on it.
#[inline]
pub fn draw_horizon(rules: Rules, position: &Position) -> u16 {
    rules.plies_to_draw(position).min(DRAW_HORIZON)
}
