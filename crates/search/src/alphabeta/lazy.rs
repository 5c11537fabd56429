//! Lazy evaluation: a cheap linear score that spares the network for positions far outside the window.
//!
//! It is the last full estimate on the line, plus a weight for each event since. The weights start at
//! zero and are fitted to the network during the search, so they hold no outside knowledge.

use lasca_rules::{Move, Position};

use crate::Score;

/// The kinds of event: a move, a promotion, a counter taken, an officer taken, a column's last guard
/// taken, and a prisoner freed.
const KINDS: usize = 6;
/// A weight counts in these parts of a score's unit. Its inverse is also the learning rate.
const PARTS: i32 = 256;
const LARGEST_ERROR: i32 = 256;
const LARGEST_WEIGHT: i32 = 1000 * PARTS;

/// An estimate from earlier on the line, and the events since, both from the mover's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LazyFeatures {
    estimate: i16,
    /// The mover's count of each kind, less the opponent's.
    events: [i16; KINDS],
}

impl LazyFeatures {
    #[inline]
    pub(super) fn starting_at(estimate: Score) -> Self {
        Self { estimate: estimate.0 as i16, events: [0; KINDS] }
    }

    #[inline(always)]
    pub(super) fn after(self, position: &Position, played: Move) -> Self {
        let [mut moves, mut promotions, mut taken, mut officers, mut last_guards, mut freed] =
            self.events;
        moves += 1;
        promotions += i16::from(position.promotes(played));
        if played.is_capture() {
            for victim in played.hops().filter_map(|hop| position.column(hop.over())) {
                let is_last_guard = i16::from(victim.guards() == 1);
                taken += 1;
                officers += i16::from(victim.commander().is_officer);
                last_guards += is_last_guard;
                freed += is_last_guard * victim.prisoners() as i16;
            }
        }
        let events = [moves, promotions, taken, officers, last_guards, freed];
        Self { estimate: -self.estimate, events: events.map(|count| -count) }
    }
}

/// How much each kind of event has lately changed the estimates.
#[derive(Debug, Default)]
pub(super) struct LazyWeights([i32; KINDS]);

impl LazyWeights {
    #[inline]
    pub(super) fn score(&self, lazy: LazyFeatures) -> Score {
        let terms = self.0.iter().zip(lazy.events).map(|(weight, count)| weight * i32::from(count));
        Score::estimate(i32::from(lazy.estimate) + terms.sum::<i32>() / PARTS)
    }

    /// One step of least mean squares towards the `estimate` of the position that has these features.
    #[inline]
    pub(super) fn fit(&mut self, lazy: LazyFeatures, estimate: Score) {
        let error = (estimate.0 - self.score(lazy).0).clamp(-LARGEST_ERROR, LARGEST_ERROR);
        for (weight, count) in self.0.iter_mut().zip(lazy.events) {
            *weight = (*weight + error * i32::from(count)).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
        }
    }
}

#[cfg(test)]
mod tests {
    use lasca_rules::Variant;

    use super::*;

    fn after_first_move(text: &str) -> LazyFeatures {
        let position: Position = text.parse().unwrap();
        LazyFeatures::starting_at(Score(30))
            .after(&position, position.legal_moves(Variant::Classic)[0])
    }

    #[test]
    fn a_move_counts_against_the_side_that_moves_next() {
        let lazy = after_first_move("a3w b4Bww d6bb");
        assert_eq!(lazy, LazyFeatures { estimate: -30, events: [-1, -1, -2, -1, -1, -2] });
    }

    #[test]
    fn lazy_scores_know_nothing_until_they_are_fitted_to_estimates() {
        let [step, capture] = ["c3w g7b", "c3w d4bb"].map(after_first_move);
        let mut lazy_weights = LazyWeights::default();
        assert_eq!([step, capture].map(|lazy| lazy_weights.score(lazy)), [Score(-30); 2]);
        for _ in 0..5000 {
            lazy_weights.fit(step, Score(-20));
            lazy_weights.fit(capture, Score(-150));
        }
        assert!(lazy_weights.score(step).0.abs_diff(-20) <= 2);
        assert!(lazy_weights.score(capture).0.abs_diff(-150) <= 2);
    }
}
