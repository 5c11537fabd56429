use lasca_rules::{Move, Outcome, Position, Rules};

use crate::cache::{self, Cache};
use crate::stand_pat::{is_idle, risks_zugzwang};
use crate::{Evaluator, Score, Scorer, Value};

/// Captures can recur without end, so a run of so many counts as even.
const MAX_CAPTURES: i32 = 40;
/// A move that scores this far below the best so far is not looked at more closely.
const MARGIN: i32 = 50;
/// The score that is worth one in a move's logit.
const SCORE_A_LOGIT: f32 = 70.0;
/// The share of the policy's logit that is kept. A policy learnt from short searches is too sure of
/// itself, and shuns sacrifices that a longer one should try.
const POLICY_WEIGHT: f32 = 0.2;
/// The cache is as large as that of an alpha-beta engine with a table of this size.
const TABLE_BYTES: usize = 4 << 20;

/// An evaluator for tree search that looks two plies beyond each leaf, by plain alpha-beta: at every
/// move, and at the replies that promote or force a capture. Captures are played out.
///
/// The leaf gets its best move's value, and each move's logit follows its score. A node here costs
/// a fraction of one in the tree, so with a cheap network this is the better way to see a trap.
#[derive(Clone, Debug)]
pub struct Tactical<E> {
    rules: Rules,
    evaluator: E,
    cache: Cache,
    moves: Vec<Move>,
}

impl<E: Scorer> Tactical<E> {
    /// Adds the look ahead to `evaluator`.
    pub fn new(rules: Rules, evaluator: E) -> Self {
        Self { rules, evaluator, cache: Cache::for_table(TABLE_BYTES), moves: Vec::new() }
    }

    #[inline]
    fn estimate(&mut self, position: &Position) -> Score {
        let key = cache::key(self.rules, position);
        self.cache.get_or_insert_with(key, || self.evaluator.score(position))
    }

    /// Plays out the captures, then one step if `may_step`, and then the captures after that.
    fn search(
        &mut self,
        position: &Position,
        may_step: bool,
        captures: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let is_quiet = !position.must_capture();
        match self.rules.outcome(position) {
            Some(Outcome::Win(_)) => return Score::loss_in(0),
            None if is_quiet && !may_step => return self.estimate(position),
            None if captures < MAX_CAPTURES => {}
            _ => return Score::DRAW,
        }
        let stands_pat = is_quiet && !risks_zugzwang(position);
        let mut best = if stands_pat { self.estimate(position) } else { -Score::INFINITE };
        if best >= beta {
            return best;
        }
        let first = self.moves.len();
        position.for_each_move(self.rules.variant, |legal| self.moves.push(legal));
        let (may_step, captures) = (may_step && !is_quiet, captures + i32::from(!is_quiet));
        for index in first..self.moves.len() {
            let next = position.after(self.moves[index]);
            if stands_pat && is_idle(&next) {
                continue;
            }
            best = best.max(-self.search(&next, may_step, captures, -beta, -alpha.max(best)));
            if best >= beta {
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
            let score = -self.search(&position.after(played), true, 0, -Score::INFINITE, -floor);
            *logit *= POLICY_WEIGHT;
            *logit += score.hundredths().clamp(-1000, 1000) as f32 / SCORE_A_LOGIT;
            best = best.max(score);
        }
        best.into()
    }
}
