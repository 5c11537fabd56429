//! A scorer's estimates: cached, and corrected by what searches have found.

use lasca_rules::Position;

use super::table::Bound;
use crate::cache::Cache;
use crate::{Score, Scorer};

const LAYOUT_BITS: u32 = 14;
/// Correction history: an entry saturates at `ERROR_LIMIT`, which shifts the evaluation by
/// `LARGEST_CORRECTION`.
const ERROR_LIMIT: i32 = 1024;
const LARGEST_CORRECTION: i32 = 140;

#[derive(Debug)]
pub(super) struct Estimator<S> {
    scorer: S,
    cache: Cache,
    /// How far searches have lately come out above the estimates, by who owns which squares.
    errors: Vec<i16>,
}

impl<S: Scorer> Estimator<S> {
    pub(super) fn new(scorer: S, cache: Cache) -> Self {
        Self { scorer, cache, errors: vec![0; 1 << LAYOUT_BITS] }
    }

    /// The cache can stay, because it changes no result.
    pub(super) fn forget(&mut self) {
        self.errors.fill(0);
    }

    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        self.cache.prefetch(key);
    }

    #[inline]
    pub(super) fn estimate(&mut self, position: &Position, key: u64) -> Score {
        let score = self.cache.get_or_insert_with(key, || self.scorer.score(position));
        let error = i32::from(self.errors[layout(position)]);
        score + error * LARGEST_CORRECTION / ERROR_LIMIT
    }

    /// Learns from a search to `depth`, unless the estimate agrees with the bound that it found.
    #[inline]
    pub(super) fn correct(
        &mut self,
        position: &Position,
        key: u64,
        found: Score,
        bound: Bound,
        depth: i32,
    ) {
        let miss = found.0 - self.estimate(position, key).0;
        let is_news = bound != if miss > 0 { Bound::Upper } else { Bound::Lower };
        if is_news && !found.is_forced() {
            let step = (miss * depth / 2).clamp(-ERROR_LIMIT / 4, ERROR_LIMIT / 4);
            let error = &mut self.errors[layout(position)];
            *error += (step - i32::from(*error) * step.abs() / ERROR_LIMIT) as i16;
        }
    }
}

#[inline]
fn layout(position: &Position) -> usize {
    let mover = position.mover();
    let [own, other] = [mover, !mover].map(|colour| u64::from(position.owned_by(colour).bits()));
    let bits = own << 32 | other << 1 | mover.index() as u64;
    (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - LAYOUT_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Classical;

    #[test]
    fn an_estimate_moves_a_limited_way_towards_searches_that_contradict_it() {
        let mut estimator = Estimator::new(Classical, Cache::new());
        let start = Position::start();
        let plain = Classical.score(&start);
        let mut shift = |found: Score, bound: Bound| {
            estimator.forget();
            (0..100).for_each(|_| estimator.correct(&start, start.key(), found, bound, 5));
            estimator.estimate(&start, start.key()).0 - plain.0
        };
        assert!((125..=LARGEST_CORRECTION).contains(&shift(plain + 900, Bound::Lower)));
        assert!((-31..=-29).contains(&shift(plain - 30, Bound::Exact)));
        assert_eq!(shift(plain + 900, Bound::Upper), 0);
        assert_eq!(shift(Score::loss_in(3), Bound::Exact), 0);
    }
}
