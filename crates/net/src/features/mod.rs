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
//! Then come a bias, the nearness of the draw, and the *crosses*: for each of the 13 inner squares,
//! a row for each of the 243 ways in which it and its four neighbours can be owned.
//!
//! A network of the `patterns` family also reads [`Patterns`], which have a table of their own.

mod crosses;
mod kinds;
mod patterns;

use std::ops::{Deref, Range};

use lasca_rules::{Colour, Column, Position, Rules, Square};
use lasca_search::{DRAW_HORIZON, draw_horizon};

pub(crate) use kinds::Kinds;
pub use patterns::Patterns;

const PRISONERS: u32 = 12;
const GUARD_OFFICERS: u32 = PRISONERS + 18;
const PRISONER_OFFICERS: u32 = GUARD_OFFICERS + 3;
const PER_COLUMN: u32 = PRISONER_OFFICERS + 6;
const PER_SQUARE: u32 = 2 * PER_COLUMN;

pub(crate) const BIAS: u32 = Square::COUNT as u32 * PER_SQUARE;
const DRAW_CLOCK: u32 = BIAS + 1;
const PLIES_PER_TICK: u32 = 4;
const TICKS: u32 = DRAW_HORIZON as u32 / PLIES_PER_TICK;
const CROSSES: u32 = DRAW_CLOCK + TICKS;

/// The number of input rows.
pub const COUNT: usize = (CROSSES + crosses::ROWS) as usize;

/// The rows that describe the column on one square.
pub const COLUMN_ROWS: usize = PER_SQUARE as usize;
/// The rows of the draw clock.
pub const CLOCK_ROWS: Range<usize> = DRAW_CLOCK as usize..CROSSES as usize;

/// The inputs of each square in a tower: its column's rows, the draw clock, and which square it is.
pub const PLANES: usize = (PER_SQUARE + TICKS) as usize + Square::COUNT;

/// The most active inputs. Each of 22 counters accounts for at most two, and 15 more are not about
/// one column.
pub const CAPACITY: usize = 64;

/// An active input. It has a row for the board as it is, and one for the board's mirror image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Feature(u32);

impl Feature {
    #[inline(always)]
    const fn new(row: u32, mirrored: u32) -> Self {
        Self(row | mirrored << 16)
    }

    /// The feature so many rows further on in both views.
    #[inline(always)]
    const fn offset(self, rows: u32) -> Self {
        Self(self.0 + Self::new(rows, rows).0)
    }

    /// Its row in the plain view and in the mirrored one.
    #[inline(always)]
    pub const fn rows(self) -> [usize; 2] {
        [self.0 as u16 as usize, (self.0 >> 16) as usize]
    }

    /// Visits the square's index and the plane of each tower input that it sets. A cross sets none,
    /// because a tower sees its neighbours for itself.
    #[inline]
    pub(crate) fn for_each_plane(self, mut visit: impl FnMut(usize, usize)) {
        let (row, squares) = (self.rows()[0] as u32, 0..Square::COUNT);
        match row {
            ..BIAS => visit((row / PER_SQUARE) as usize, (row % PER_SQUARE) as usize),
            BIAS => squares.for_each(|at| visit(at, PLANES - Square::COUNT + at)),
            DRAW_CLOCK..CROSSES => {
                squares.for_each(|at| visit(at, (PER_SQUARE + row - DRAW_CLOCK) as usize));
            }
            _ => {}
        }
    }
}

/// The first of each square's rows, by the square as the mover sees it.
const SQUARES: [Feature; Square::COUNT] = {
    let (mut table, mut cell) = ([Feature(0); Square::COUNT], 0);
    while cell < 49 {
        if let Some(square) = Square::at(cell % 7, cell / 7) {
            let (plain, mirrored) = (square.index() as u32, square.mirrored().index() as u32);
            table[square.index()] = Feature::new(plain * PER_SQUARE, mirrored * PER_SQUARE);
        }
        cell += 1;
    }
    table
};

/// What stands on a square, as the mover sees it. An empty square has no guards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnView {
    is_other: bool,
    guards: u32,
    prisoners: u32,
    /// See [`Column::officer_flags`].
    officers: u32,
}

impl ColumnView {
    #[inline(always)]
    pub(crate) fn new(mover: Colour, column: Option<Column>) -> Self {
        Self {
            is_other: column.map_or(Colour::White, Column::owner) != mover,
            guards: column.map_or(0, Column::guards),
            prisoners: column.map_or(0, Column::prisoners),
            officers: column.map_or(0, Column::officer_flags),
        }
    }

    /// For the guards under the commander, and for the prisoners: a bit for an officer as the first
    /// of them, as the second, and as any deeper one.
    #[inline(always)]
    fn buried_officers(self) -> [u32; 2] {
        let three_bits = |flags: u32| flags & 3 | u32::from(flags > 3) << 2;
        let among_guards = (self.officers & ((1 << self.guards) - 1)) >> 1;
        [three_bits(among_guards), three_bits(self.officers >> self.guards)]
    }
}

/// A list of active inputs, read as a slice.
#[derive(Clone, Debug)]
pub struct Features {
    active: [Feature; CAPACITY],
    len: usize,
}

impl Features {
    /// The active inputs of a position.
    pub fn of(rules: Rules, position: &Position) -> Self {
        let mut features = Self::empty();
        features.push_if(true, Feature::new(BIAS, BIAS));
        for (square, column) in position.columns() {
            let first = SQUARES[square.seen_by(position.mover()).index()];
            let column = ColumnView::new(position.mover(), Some(column));
            features.add_top(first, column);
            if column.officers > 1 {
                features.add_buried(
                    first,
                    column.is_other,
                    column.guards > 1,
                    column.buried_officers(),
                );
            }
        }
        for_each_in_context(rules, position, |feature| features.push_if(true, feature));
        features
    }

    #[inline(always)]
    const fn empty() -> Self {
        Self { active: [Feature(0); CAPACITY], len: 0 }
    }

    /// The rows for a column's rank, guards and prisoners. `square` is the first of its square's.
    #[inline(always)]
    fn add_top(&mut self, square: Feature, column: ColumnView) {
        let ColumnView { is_other, guards, prisoners, officers } = column;
        let base = square.offset(PER_COLUMN * u32::from(is_other));
        self.push_if(true, base.offset(6 * (officers & 1) + guards.min(6) - 1));
        self.push_if(
            prisoners > 0,
            base.offset(PRISONERS + 6 * (guards.min(3) - 1) + prisoners.min(6) - 1),
        );
    }

    /// The rows for its [buried officers](ColumnView::buried_officers).
    #[inline(always)]
    fn add_buried(&mut self, square: Feature, is_other: bool, has_guards: bool, flags: [u32; 2]) {
        let base = square.offset(PER_COLUMN * u32::from(is_other));
        self.add_officers(base.offset(GUARD_OFFICERS), flags[0]);
        self.add_officers(base.offset(PRISONER_OFFICERS + 3 * u32::from(has_guards)), flags[1]);
    }

    #[inline(always)]
    fn add_officers(&mut self, base: Feature, flags: u32) {
        self.push_if(flags & 1 != 0, base);
        self.push_if(flags & 2 != 0, base.offset(1));
        self.push_if(flags & 4 != 0, base.offset(2));
    }

    /// Writes whatever the condition, because a branch here could not be predicted.
    #[inline(always)]
    fn push_if(&mut self, condition: bool, feature: Feature) {
        self.active[self.len % CAPACITY] = feature;
        self.len += usize::from(condition);
    }
}

/// Visits the inputs that are about no one column: the crosses, and the nearness of the draw.
#[inline(always)]
pub(crate) fn for_each_in_context(
    rules: Rules,
    position: &Position,
    mut visit: impl FnMut(Feature),
) {
    for cross in crosses::of(position) {
        visit(cross);
    }
    let horizon = draw_horizon(rules, position);
    if horizon < DRAW_HORIZON {
        let clock = DRAW_CLOCK + u32::from(horizon) / PLIES_PER_TICK;
        visit(Feature::new(clock, clock));
    }
}

impl Deref for Features {
    type Target = [Feature];

    #[inline(always)]
    fn deref(&self) -> &[Feature] {
        &self.active[..self.len]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn view(position: &Position, view: usize) -> BTreeSet<usize> {
        Features::of(Rules::default(), position).iter().map(|active| active.rows()[view]).collect()
    }

    fn rows(text: &str) -> BTreeSet<usize> {
        view(&text.parse().unwrap(), 0)
    }

    #[test]
    fn both_colours_see_the_same_board_alike() {
        assert_eq!(rows("c1WwBb a3w b4bW w 20"), rows("e7BbWw g5b f4wB b 20"));
    }

    #[test]
    fn the_second_view_is_the_mirror_image() {
        for text in ["c1WwBb a3w b4bW c3w d4b w 20", "c1WwBb a3w e5bW f4w g7b b 0"] {
            let position: Position = text.parse().unwrap();
            assert_eq!(view(&position, 1), view(&position.mirrored(), 0));
            assert_ne!(view(&position, 1), view(&position, 0));
        }
    }

    #[test]
    fn every_part_of_a_column_and_the_quiet_count_are_visible_to_both_families() {
        let positions = [
            "d4w", "d4W", "d4b", "d4ww", "d4wW", "d4wwW", "d4www", "d4wb", "d4wB", "d4wbb",
            "d4wbB", "d4wBb", "d4wwb", "d4w w 50", "c3w",
        ];
        let planes = |text: &str| {
            let mut set = BTreeSet::new();
            for feature in Features::of(Rules::default(), &text.parse().unwrap()).iter() {
                feature.for_each_plane(|square, plane| assert!(set.insert((square, plane))));
            }
            set
        };
        assert_eq!(BTreeSet::from(positions.map(rows)).len(), positions.len());
        assert_eq!(BTreeSet::from(positions.map(planes)).len(), positions.len());
    }
}
