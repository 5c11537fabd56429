//! The evaluation cache.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lasca_rules::{Position, Rules};
use prefetch_index::prefetch_index;

use crate::{Score, draw_horizon};

/// The cache is small enough to stay in a core's own, since a miss there costs as much as a score.
const SLOTS: usize = 1 << 15;

/// A hash of all that a score may depend on.
#[inline]
pub(crate) fn key(rules: Rules, position: &Position) -> u64 {
    position.key() ^ u64::from(draw_horizon(rules, position)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A scorer's recent scores. Clones share them, so that no thread repeats another's evaluation.
///
/// A slot is one atomic word: the high 48 bits of the key, then the score.
#[derive(Clone, Debug)]
pub(crate) struct Cache(Arc<[AtomicU64]>);

impl Cache {
    pub(crate) fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// Starts to bring a key's slot into the processor's cache.
    #[inline]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch_index(&self.0, key as usize % SLOTS);
    }

    /// The score kept for a key, or else the one that `score` gives, which is then kept.
    #[inline]
    pub(crate) fn get_or_insert_with(&self, key: u64, score: impl FnOnce() -> Score) -> Score {
        let slot = &self.0[key as usize % SLOTS];
        let mut word = slot.load(Relaxed);
        if word >> 16 != key >> 16 {
            word = key >> 16 << 16 | u64::from(score().0 as u16);
            slot.store(word, Relaxed);
        }
        Score((word as i16).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_has_a_score_until_another_key_takes_its_slot() {
        let (cache, key, rival) = (Cache::new(), 1 << 40 | 5, 1 << 41 | 5);
        let clone = cache.clone();
        assert_eq!(cache.get_or_insert_with(key, || Score(-7)), Score(-7));
        assert_eq!(clone.get_or_insert_with(key, || Score(1)), Score(-7));
        assert_eq!(clone.get_or_insert_with(rival, || Score(2)), Score(2));
        assert_eq!(cache.get_or_insert_with(key, || Score(3)), Score(3));
    }
}
