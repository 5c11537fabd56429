use lasca_rules::{Move, Outcome, Position, Rules};

use crate::{Evaluator, Score, Scorer, Value};

/// The plies that are looked at beyond a leaf, not counting captures after the first.
const DEPTH: i32 = 2;
/// Captures can recur without end, so a run of so many counts as even.
const MAX_CAPTURES: i32 = 40;
/// A move that scores this far below the best so far is not looked at more closely.
const MARGIN: i32 = 100;
/// The score that is worth one in a move's logit.
const SCORE_A_LOGIT: f32 = 50.0;

/// An evaluator for tree search that looks two plies beyond each leaf, by plain alpha-beta.
///
/// The leaf gets its best move's value, and each move's logit follows its score. A node here costs
/// a fraction of one in the tree, so with a cheap network this is the better way to see a trap.
#[derive(Clone, Debug)]
pub struct Tactical<E> {
    rules: Rules,
    evaluator: E,
    moves: Vec<Move>,
}

impl<E: Scorer> Tactical<E> {
    /// Adds the look ahead to `evaluator`.
    pub fn new(rules: Rules, evaluator: E) -> Self {
        Self { rules, evaluator, moves: Vec::new() }
    }

    fn search(
        &mut self,
        position: &Position,
        depth: i32,
        captures: i32,
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        let is_quiet = !position.must_capture();
        match self.rules.outcome(position) {
            Some(Outcome::Win(_)) => return Score::loss_in(0),
            None if is_quiet && depth == 0 => return self.evaluator.score(position),
            None if captures < MAX_CAPTURES => {}
            _ => return Score::DRAW,
        }
        let (first, mut best) = (self.moves.len(), -Score::INFINITE);
        position.for_each_move(self.rules.variant, |legal| self.moves.push(legal));
        let (depth, captures) = (depth - i32::from(is_quiet), captures + i32::from(!is_quiet));
        for index in first..self.moves.len() {
            let next = position.after(self.moves[index]);
            best = best.max(-self.search(&next, depth, captures, -beta, -alpha));
            alpha = alpha.max(best);
            if alpha >= beta {
                break;
            }
        }
        self.moves.truncate(first);
        best
    }
}

impl<E: Evaluator + Scorer> Evaluator for Tactical<E> {
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> Value {
        self.evaluator.evaluate(position, moves, logits);
        let mut best = -Score::INFINITE;
        for (&played, logit) in moves.iter().zip(logits) {
            let floor = (best - MARGIN).max(-Score::INFINITE);
            let score =
                -self.search(&position.after(played), DEPTH - 1, 0, -Score::INFINITE, -floor);
            *logit += score.hundredths().clamp(-1000, 1000) as f32 / SCORE_A_LOGIT;
            best = best.max(score);
        }
        best.into()
    }
}
