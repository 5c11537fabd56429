//! The inputs of the pattern table: what stands on each three squares in a row on a diagonal.
//!
//! Three such squares are where a jump starts, what it takes and where it lands. A square is in
//! one of 13 states: empty, or a column of either side with a soldier or an officer on top, whose
//! commander stands alone, on another guard, or directly on a prisoner.

use lasca_rules::{Direction, Position, Square};

use super::ColumnView;

const STATES: u16 = 13;
/// The lines of three that run north-east. Their mirror images are those that run north-west.
const LINE_PAIRS: usize = 13;
/// A line and its mirror image have neighbouring rows, so one state of a line takes two rows.
const ROWS_PER_PAIR: u16 = 2 * STATES.pow(3);
/// The rows are padded to fill whole vector registers.
const PADDED: usize = 32;

/// The active row of the pattern table for each line of three squares, from the mover's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patterns([u16; PADDED]);

/// By square: how far a step in its state moves the row of each line.
const STRIDES: [[u16; PADDED]; Square::COUNT] = {
    let (mut table, mut line, mut cell) = ([[0; PADDED]; Square::COUNT], 0, 0);
    while cell < 49 {
        if let Some(first) = Square::at(cell % 7, cell / 7)
            && let Some(second) = first.neighbour(Direction::NorthEast)
            && let Some(third) = second.neighbour(Direction::NorthEast)
        {
            let (squares, mut place) = ([first, second, third], 0);
            while place < squares.len() {
                let stride = 2 * STATES.pow(place as u32);
                table[squares[place].index()][line] = stride;
                table[squares[place].mirrored().index()][line + 1] = stride;
                place += 1;
            }
            line += 2;
        }
        cell += 1;
    }
    assert!(line == Patterns::ACTIVE);
    table
};

impl Patterns {
    /// The rows that are active in any position: one for each line.
    pub const ACTIVE: usize = 2 * LINE_PAIRS;
    /// The rows that belong to a line and its mirror image. They lie together.
    pub const ROWS_PER_PAIR: usize = ROWS_PER_PAIR as usize;
    /// The rows of the table.
    pub const ROWS: usize = LINE_PAIRS * ROWS_PER_PAIR as usize;

    /// Those of an empty board.
    pub(crate) const EMPTY: Self = {
        let (mut rows, mut line) = ([0; PADDED], 0);
        while line < Self::ACTIVE {
            rows[line] = line as u16 / 2 * ROWS_PER_PAIR + line as u16 % 2;
            line += 1;
        }
        Self(rows)
    };

    /// The patterns of a position.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut patterns = Self::EMPTY;
        for (square, column) in position.columns() {
            let state = Self::state(ColumnView::new(position.mover(), Some(column)));
            patterns.shift(square.seen_by(position.mover()), state);
        }
        patterns
    }

    /// Each line's row in the plain view and in the mirrored one. The two differ in the last bit.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0[..Self::ACTIVE].iter().map(|&row| [row.into(), (row ^ 1).into()])
    }

    /// The same for the two lines of one pair, counted from the pair's first row.
    #[inline(always)]
    pub fn rows_in_pair(&self, pair: usize) -> [[usize; 2]; 2] {
        let place = |line: usize| usize::from(self.0[2 * pair + line]) - pair * Self::ROWS_PER_PAIR;
        [[place(0), place(0) ^ 1], [place(1), place(1) ^ 1]]
    }

    /// The state of a square, which is 0 if it is empty.
    #[inline(always)]
    pub(crate) fn state(column: ColumnView) -> u16 {
        let is_on_guard = column.guards > 1;
        let is_on_prisoner = !is_on_guard & (column.prisoners > 0);
        let occupied = 1
            + 6 * u16::from(column.is_other)
            + 3 * (column.officers & 1) as u16
            + 2 * u16::from(is_on_prisoner)
            + u16::from(is_on_guard);
        occupied * u16::from(column.guards > 0)
    }

    /// Adds so many states to a square, as the mover sees it.
    #[inline(always)]
    pub(crate) fn shift(&mut self, square: Square, states: u16) {
        // Working on copies shows the compiler that the two cannot overlap, so that it vectorises.
        let (mut rows, strides) = (self.0, &STRIDES[square.index()]);
        for (row, &stride) in rows.iter_mut().zip(strides) {
            *row = row.wrapping_add(stride.wrapping_mul(states));
        }
        self.0 = rows;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn view(position: &Position, view: usize) -> BTreeSet<usize> {
        Patterns::of(position).rows().map(|rows| rows[view]).collect()
    }

    fn rows(text: &str) -> BTreeSet<usize> {
        view(&text.parse().unwrap(), 0)
    }

    #[test]
    fn the_second_view_is_the_mirror_image_and_both_colours_see_alike() {
        let position: Position = "c1WwBb a3w e5bW f4w g7b b 0".parse().unwrap();
        assert_eq!(view(&position, 1), view(&position.mirrored(), 0));
        assert_ne!(view(&position, 1), view(&position, 0));
        assert_eq!(rows("c1WwBb a3w b4bW w 20"), rows("e7BbWw g5b f4wB b 20"));
    }

    #[test]
    fn a_square_has_twelve_kinds_of_column_and_deeper_counters_do_not_show() {
        let kinds = ["w", "ww", "wb", "W", "Ww", "Wb", "b", "bb", "bw", "B", "Bb", "Bw"];
        assert_eq!(BTreeSet::from(kinds.map(|kind| rows(&format!("d4{kind}")))).len(), 12);
        assert_eq!(rows("d4ww"), rows("d4wWwbB"));
    }

    #[test]
    fn a_column_changes_the_rows_of_the_lines_through_its_square() {
        let empty: BTreeSet<usize> = Patterns::EMPTY.rows().map(|rows| rows[0]).collect();
        let changed = |text: &str| rows(text).difference(&empty).count();
        assert_eq!(["a1W", "c1W", "c3W", "d4W"].map(changed), [1, 2, 6, 6]);
    }
}
