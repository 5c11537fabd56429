//! The searches, through their public interface.

mod engines;
mod tree;

use lasca_rules::{Move, Position};
use lasca_search::{Classical, Evaluator, Scorer, Value};

/// The classical value with an even policy. It checks that it is not asked for the policy of a forced move.
struct Plain;

impl Evaluator for Plain {
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> Value {
        assert!(moves.len() != 1, "asked about a forced move in {position}");
        logits.fill(0.0);
        Classical.score(position).into()
    }
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
}
