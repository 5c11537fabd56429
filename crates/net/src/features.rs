//! The network's input: a few dozen active rows out of [`COUNT`], seen from the mover's side.
//!
//! Each square has a group of rows for the mover's columns and one for the opponent's:
//!
//! | Rows | Meaning |
//! |---|---|
//! | 12 | the commander's rank × the guards, 1 to 6 or more |
//! | 18 | the guards, 1 to 3 or more × the prisoners, 1 to 6 or more |
//! | 3 | an officer as the second guard, as the third, or deeper |
//! | 6 | an officer as the first prisoner, as the second, or deeper × one guard or more |
//!
//! The rest are a bias, the nearness of the draw, and the columns that are able to capture.

use std::ops::Deref;

use lasca_rules::{Colour, Column, Position, Rules, Square};
use lasca_search::{DRAW_HORIZON, draw_horizon};

const PRISONERS: u32 = 12;
const GUARD_OFFICERS: u32 = PRISONERS + 18;
const PRISONER_OFFICERS: u32 = GUARD_OFFICERS + 3;
const PER_COLUMN: u32 = PRISONER_OFFICERS + 6;

pub(crate) const BIAS: u32 = 2 * Square::COUNT as u32 * PER_COLUMN;
const DRAW_CLOCK: u32 = BIAS + 1;
const PLIES_PER_TICK: u32 = 4;
const CAPTURERS: u32 = DRAW_CLOCK + DRAW_HORIZON as u32 / PLIES_PER_TICK;

/// The number of input rows.
pub const COUNT: usize = CAPTURERS as usize + 2 * Square::COUNT;

/// Each of 22 counters accounts for at most two rows, and at most 22 columns can capture.
const CAPACITY: usize = 128;

/// A list of active rows, read as a slice.
#[derive(Clone, Debug)]
pub struct Features {
    rows: [u16; CAPACITY],
    len: usize,
}

impl Features {
    /// The active rows of a position.
    pub fn of(rules: Rules, position: &Position) -> Self {
        let mut features = Self::empty();
        features.add_board(position);
        features.add_context(rules, position);
        features
    }

    #[inline(always)]
    pub(crate) const fn empty() -> Self {
        Self { rows: [0; CAPACITY], len: 0 }
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// The rows that can be updated one column at a time.
    #[inline(always)]
    pub(crate) fn add_board(&mut self, position: &Position) {
        self.push_if(true, BIAS);
        for (square, column) in position.columns() {
            self.add_column(position.mover(), square, column);
        }
    }

    #[inline(always)]
    pub(crate) fn add_column(&mut self, mover: Colour, square: Square, column: Column) {
        let group = 2 * square.seen_by(mover).index() as u32 + u32::from(column.owner() != mover);
        let base = group * PER_COLUMN;
        let (guards, prisoners, officers) =
            (column.guards(), column.prisoners(), column.officer_flags());
        self.push_if(true, base + 6 * (officers & 1) + guards.min(6) - 1);
        self.push_if(
            prisoners > 0,
            base + PRISONERS + 6 * (guards.min(3) - 1) + prisoners.min(6) - 1,
        );
        if officers > 1 {
            self.add_officers(base + GUARD_OFFICERS, (officers & ((1 << guards) - 1)) >> 1);
            self.add_officers(
                base + PRISONER_OFFICERS + 3 * u32::from(guards > 1),
                officers >> guards,
            );
        }
    }

    /// The rows that depend on the whole position.
    #[inline(always)]
    pub(crate) fn add_context(&mut self, rules: Rules, position: &Position) {
        let (mover, horizon) = (position.mover(), draw_horizon(rules, position));
        self.push_if(horizon < DRAW_HORIZON, DRAW_CLOCK + u32::from(horizon) / PLIES_PER_TICK);
        for (side, colour) in [(0, mover), (1, !mover)] {
            for square in position.capturers(colour) {
                self.push_if(true, CAPTURERS + 2 * square.seen_by(mover).index() as u32 + side);
            }
        }
    }

    #[inline(always)]
    fn add_officers(&mut self, base: u32, flags: u32) {
        self.push_if(flags & 1 != 0, base);
        self.push_if(flags & 2 != 0, base + 1);
        self.push_if(flags > 3, base + 2);
    }

    /// Writes whatever the condition, because a branch here could not be predicted.
    #[inline(always)]
    fn push_if(&mut self, condition: bool, row: u32) {
        self.rows[self.len % CAPACITY] = row as u16;
        self.len += usize::from(condition);
    }
}

impl Deref for Features {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        &self.rows[..self.len]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn rows(text: &str) -> BTreeSet<u16> {
        Features::of(Rules::default(), &text.parse().unwrap()).iter().copied().collect()
    }

    #[test]
    fn both_colours_see_the_same_board_alike() {
        assert_eq!(rows("c1WwBb a3w b4bW w 20"), rows("e7BbWw g5b f4wB b 20"));
    }

    #[test]
    fn every_part_of_a_column_and_the_quiet_count_are_visible() {
        let positions = [
            "d4w", "d4W", "d4b", "d4ww", "d4wW", "d4wwW", "d4www", "d4wb", "d4wB", "d4wbb",
            "d4wbB", "d4wBb", "d4wwb", "d4w w 50",
        ];
        assert_eq!(BTreeSet::from(positions.map(rows)).len(), positions.len());
    }
}
