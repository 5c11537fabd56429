//! Kinds of column, for inference. All the rows that a kind sets on a square can be added up in
//! advance, so that a change on a square costs one row out and one row in.

use lasca_rules::{Colour, Square};

use super::{COUNT, ColumnView, Feature, Features, SQUARES};

/// A column's owner, its commander's rank, and its guards and prisoners from 0 to 6 or more.
const TOPS: u32 = 2 * 2 * 7 * 7;
/// Its owner, whether it has a second guard, and three flags each for officers among its other
/// guards and among its prisoners.
const BURIED: u32 = 2 * 2 * 8 * 8;
const PER_SQUARE: u32 = TOPS + BURIED;

/// The two kinds that together say all that the features do about a square: one for the top of its
/// column, and one for its buried officers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kinds([u16; 2]);

/// By viewer and square: the first of the square's summed rows. They follow the features' own.
const FIRST: [[Feature; Square::COUNT]; 2] = {
    let (mut table, mut cell) = ([[Feature(0); Square::COUNT]; 2], 0);
    while cell < 49 {
        if let Some(square) = Square::at(cell % 7, cell / 7) {
            let (plain, mirrored) = (square.index() as u32, square.mirrored().index() as u32);
            let first =
                Feature::new(plain * PER_SQUARE, mirrored * PER_SQUARE).offset(COUNT as u32);
            table[0][square.index()] = first;
            table[1][square.seen_by(Colour::Black).index()] = first;
        }
        cell += 1;
    }
    table
};

impl Kinds {
    /// Those of an empty square, which set no rows.
    pub(crate) const EMPTY: Self = Self([0, TOPS as u16]);

    #[inline(always)]
    pub(crate) fn of(column: ColumnView) -> Self {
        let ColumnView { is_other, guards, prisoners, officers } = column;
        let top =
            49 * (2 * u32::from(is_other) + (officers & 1)) + 7 * guards.min(6) + prisoners.min(6);
        let [among_guards, among_prisoners] = column.buried_officers();
        let flags = 8 * among_guards + among_prisoners;
        let buried =
            (128 * u32::from(is_other) + 64 * u32::from(guards > 1) + flags) * u32::from(flags > 0);
        Self([top as u16, (TOPS + buried) as u16])
    }

    /// The summed rows of the two kinds on a square.
    #[inline(always)]
    pub(crate) fn rows(self, mover: Colour, square: Square) -> [Feature; 2] {
        let first = FIRST[mover.index()][square.index()];
        [first.offset(self.0[0].into()), first.offset(self.0[1].into())]
    }

    /// For each summed row in order, the features that it adds up.
    pub(crate) fn all_sums() -> impl Iterator<Item = Features> {
        SQUARES.into_iter().flat_map(|square| (0..PER_SQUARE).map(move |kind| sum_of(square, kind)))
    }
}

fn sum_of(square: Feature, kind: u32) -> Features {
    let mut features = Features::empty();
    if let Some(kind) = kind.checked_sub(TOPS) {
        features.add_buried(square, kind >= 128, kind & 64 != 0, [kind >> 3 & 7, kind & 7]);
    } else if let guards @ 1.. = kind / 7 % 7 {
        let top = ColumnView {
            is_other: kind >= 98,
            guards,
            prisoners: kind % 7,
            officers: kind / 49 % 2,
        };
        features.add_top(square, top);
    }
    features
}
