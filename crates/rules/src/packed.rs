use crate::{Colour, Column, Position, Square, SquareSet};

/// A [`Position`] in 16 bytes, for holding millions in memory.
///
/// ```
/// use lasca_rules::{PackedPosition, Position};
///
/// assert_eq!(PackedPosition::new(&Position::start()).unpack(), Position::start());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct PackedPosition {
    occupied: SquareSet,
    // One bit a counter, from the top of the first column to the bottom of the last.
    black: u32,
    officers: u32,
    bottoms: u32,
}

/// The 22 counters leave the top of each word free, for the mover and the quiet count's two bytes.
const SPARE: u32 = 24;

/// Each square, and then each square's mirror image.
const PLACES: [[Square; Square::COUNT]; 2] = {
    let (mut places, mut index) = ([[Square(0); Square::COUNT]; 2], 0);
    while index < Square::COUNT {
        (places[0][index], places[1][index]) =
            (Square(index as u8), Square(index as u8).mirrored());
        index += 1;
    }
    places
};

impl From<Position> for PackedPosition {
    fn from(position: Position) -> Self {
        Self::new(&position)
    }
}

impl From<PackedPosition> for Position {
    fn from(packed: PackedPosition) -> Self {
        packed.unpack()
    }
}

impl PackedPosition {
    /// Packs a position.
    #[inline]
    pub fn new(position: &Position) -> Self {
        let [quiet_low, quiet_high] = position.quiet_plies().to_le_bytes().map(u32::from);
        let mut packed = Self {
            occupied: position.occupied(),
            black: (position.mover() as u32) << SPARE,
            officers: quiet_low << SPARE,
            bottoms: quiet_high << SPARE,
        };
        let mut top = 0;
        for (_, column) in position.columns() {
            packed.black |= column.black_flags() << top;
            packed.officers |= column.officer_flags() << top;
            top += column.height();
            packed.bottoms |= 1 << (top - 1);
        }
        packed
    }

    /// The position that was packed.
    #[inline]
    pub fn unpack(self) -> Position {
        self.unpack_mirrored_if(false)
    }

    /// The position that was packed or, at no extra cost, its mirror image.
    #[inline]
    pub fn unpack_mirrored_if(self, is_mirrored: bool) -> Position {
        let quiet_plies = [self.officers, self.bottoms].map(|word| (word >> SPARE) as u8);
        let mover = Colour::black_if(self.black >> SPARE != 0);
        let mut position = Position::empty(mover, u16::from_le_bytes(quiet_plies));
        let mut top = 0;
        for square in self.occupied {
            let height = (self.bottoms >> top).trailing_zeros() + 1;
            let square = PLACES[usize::from(is_mirrored)][square.index()];
            position
                .put(square, Column::from_flags(height, self.black >> top, self.officers >> top));
            top += height;
        }
        position
    }
}
