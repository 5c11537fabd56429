//! How threads divide a node's moves: simplified ABDADA (Weill, 1996).
//!
//! Every thread searches the same tree. A thread that comes to a move that another is searching
//! defers it to the end, by when its result is usually in the transposition table.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 1 << 10;
/// Below this depth, a move is searched sooner than its claim reaches another core.
const LEAST_SHARED_DEPTH: i32 = 4;

/// The moves that some thread is searching. A claim that is overwritten only costs time.
#[derive(Debug)]
pub(super) struct Claims(Vec<AtomicU64>);

/// A thread's claim on a move, which lasts until it is dropped.
pub(super) struct Claim<'a>(&'a AtomicU64);

impl Claims {
    pub(super) fn new(threads: usize) -> Self {
        Self((0..if threads > 1 { SLOTS } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    /// Whether the moves of a node at this depth are divided among threads.
    #[inline]
    pub(super) fn apply_at(&self, depth: i32) -> bool {
        depth >= LEAST_SHARED_DEPTH && !self.0.is_empty()
    }

    /// Claims a move of the position with this key, unless another thread has.
    pub(super) fn claim(&self, key: u64, legal_index: usize) -> Option<Claim<'_>> {
        let name = key.wrapping_add(legal_index as u64 * 8);
        let slot = &self.0[name as usize % SLOTS];
        (slot.load(Relaxed) != name).then(|| {
            slot.store(name, Relaxed);
            Claim(slot)
        })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// The places in a node's move order: each in turn, and then those that were deferred.
pub(super) struct Turns {
    next: usize,
    count: usize,
    /// A bit for each deferred place.
    deferred: u64,
}

impl Turns {
    #[inline]
    pub(super) fn new(count: usize) -> Self {
        Self { next: 0, count, deferred: 0 }
    }

    /// Defers the place just taken, and says whether it could. The first and the last never wait,
    /// and no place waits twice.
    pub(super) fn defer(&mut self, place: usize) -> bool {
        let may_wait = self.next < self.count && (1..u64::BITS as usize).contains(&place);
        if may_wait {
            self.deferred |= 1 << place;
        }
        may_wait
    }
}

impl Iterator for Turns {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.next < self.count {
            self.next += 1;
            return Some(self.next - 1);
        }
        let place = (self.deferred != 0).then(|| self.deferred.trailing_zeros())?;
        self.deferred &= self.deferred - 1;
        Some(place as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_has_one_claim_at_a_time() {
        let claims = Claims::new(2);
        let held = claims.claim(77, 1);
        assert!(held.is_some() && claims.claim(77, 1).is_none() && claims.claim(77, 2).is_some());
        drop(held);
        assert!(claims.claim(77, 1).is_some());
    }

    #[test]
    fn every_move_gets_its_turn_however_often_it_is_found_claimed() {
        let (mut turns, mut searched) = (Turns::new(70), Vec::new());
        while let Some(place) = turns.next() {
            if !turns.defer(place) {
                searched.push(place);
            }
        }
        assert_eq!(searched, Vec::from_iter([0].into_iter().chain(64..70).chain(1..64)));
    }
}
