use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prefetch_index::prefetch_index;

use crate::Score;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

/// What an earlier search found at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// A forced result counts its plies from this position, not from the root.
    pub score: Score,
    pub bound: Bound,
    pub depth: u8,
    /// The best move's index among the legal moves.
    pub best: Option<u8>,
}

/// The transposition table. An entry is one atomic word, so threads share it without locks.
///
/// From the lowest bit: 16 of score, 7 of depth, 7 of move, 2 of bound, 2 of age, and 30 of key.
#[derive(Debug)]
pub(super) struct Table {
    slots: Vec<AtomicU64>,
    /// The slots in use, which are the first.
    used: usize,
    age: u64,
}

const NO_MOVE: u8 = 127;

impl Table {
    pub(super) fn new(bytes: usize) -> Self {
        let used = (bytes / 8).max(1);
        Self { slots: (0..used).map(|_| AtomicU64::new(0)).collect(), used, age: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.slots.iter_mut().for_each(|slot| *slot.get_mut() = 0);
        self.age = 0;
    }

    /// Lets the next search overwrite what earlier ones stored. One that will have only so many
    /// `nodes` uses a part of a large table, which misses the processor's cache less often.
    pub(super) fn begin_search(&mut self, nodes: Option<u64>) {
        // A change of size loses the entries, so sizes are powers of four, and a clock rarely changes it.
        let enough =
            |nodes: u64| (0..22).map(|power| 1 << (15 + 2 * power)).find(|&slots| slots >= nodes);
        self.used =
            nodes.and_then(enough).unwrap_or(u64::MAX).min(self.slots.len() as u64) as usize;
        self.age = (self.age + 1) % 4;
    }

    /// Starts to bring a key's slot into the processor's cache.
    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch_index(&self.slots, self.index(key));
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let word = self.slot(key).load(Relaxed);
        let bound = [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)]
            [word as usize >> 30 & 3];
        Some(Entry {
            bound: bound.filter(|_| word >> 34 == key << 34 >> 34)?,
            score: Score((word as i16).into()),
            depth: (word >> 16) as u8 & 127,
            best: Some((word >> 23) as u8 & 127).filter(|&index| index != NO_MOVE),
        })
    }

    #[inline]
    pub(super) fn put(&self, key: u64, entry: Entry) {
        let slot = self.slot(key);
        let old = slot.load(Relaxed);
        let is_old_worth_more =
            old >> 32 & 3 == self.age && old >> 16 & 127 > u64::from(entry.depth) + 2;
        if !is_old_worth_more {
            let best = u64::from(entry.best.unwrap_or(NO_MOVE).min(NO_MOVE));
            let found = u64::from(entry.score.0 as u16) | u64::from(entry.depth) << 16 | best << 23;
            slot.store(found | (entry.bound as u64) << 30 | self.age << 32 | key << 34, Relaxed);
        }
    }

    #[inline]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.slots[self.index(key)]
    }

    /// The high bits of the key choose the slot, and the low bits confirm it.
    #[inline]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.used as u128) >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_comes_back_whole_and_only_for_its_key() {
        let table = Table::new(1024);
        let entry =
            Entry { score: Score::loss_in(9), bound: Bound::Upper, depth: 100, best: Some(78) };
        assert_eq!(table.get(0), None);
        table.put(u64::MAX, entry);
        assert_eq!([u64::MAX, u64::MAX - 1].map(|key| table.get(key)), [Some(entry), None]);
    }

    #[test]
    fn a_short_search_uses_only_a_part_of_a_large_table() {
        let mut table = Table::new(8 << 20);
        let used = [Some(0), Some(80_000), Some(131_072), Some(u64::MAX), None].map(|nodes| {
            table.begin_search(nodes);
            table.index(u64::MAX) + 1
        });
        assert_eq!(used, [1 << 15, 1 << 17, 1 << 17, 1 << 20, 1 << 20]);
    }
}
