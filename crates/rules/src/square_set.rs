use std::ops::{BitAnd, BitOr, Sub};

use crate::{Colour, Direction, Square};

/// A set of squares, held as a bitboard. It iterates in Lasker's order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct SquareSet(pub(crate) u32);

/// For each direction, the squares that have a neighbour that way.
const HAVE_NEIGHBOUR: [u32; 4] = {
    let mut masks = [0; 4];
    let mut slot = 0;
    while slot < 4 * Square::COUNT {
        let (square, direction) = (slot / 4, slot % 4);
        if Square(square as u8).neighbour(Direction::ALL[direction]).is_some() {
            masks[direction] |= 1 << square;
        }
        slot += 1;
    }
    masks
};

impl SquareSet {
    pub(crate) const ALL: Self = Self((1 << Square::COUNT) - 1);

    /// The rank on which a soldier of this colour is promoted.
    #[inline]
    pub(crate) const fn far_rank(colour: Colour) -> Self {
        Self([0b1111 << 21, 0b1111][colour.index()])
    }

    /// A bit for each square, at its [`Square::index`].
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether the set holds the square.
    #[inline]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.0 & 1 != 0
    }

    /// Whether the set holds no square.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of squares in the set.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The squares from which one step in `direction` leads into this set.
    #[inline]
    pub(crate) const fn behind(self, direction: Direction) -> Self {
        // Bits that rotate round land above the board or on a square that the mask drops.
        let shifted = self.0.rotate_right(direction.offset() as u32 % 32);
        Self(shifted & HAVE_NEIGHBOUR[direction.index()])
    }

    #[inline]
    pub(crate) const fn set(&mut self, square: Square, present: bool) {
        self.0 = self.0 & !(1 << square.0) | (present as u32) << square.0;
    }
}

impl From<Square> for SquareSet {
    #[inline]
    fn from(square: Square) -> Self {
        Self(1 << square.0)
    }
}

impl Iterator for SquareSet {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        (self.0 != 0).then(|| {
            let square = Square(self.0.trailing_zeros() as u8);
            self.0 &= self.0 - 1;
            square
        })
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for SquareSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
