use crate::{Colour, Column, Counter, Position, SquareSet};

/// A [`Position`] in 16 bytes, for holding millions in memory.
///
/// ```
/// use lasca_rules::{PackedPosition, Position};
///
/// assert_eq!(PackedPosition::new(&Position::start()).unpack(), Position::start());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackedPosition {
    occupied: SquareSet,
    // One bit a counter, from the top of the first column to the bottom of the last.
    black: u32,
    officers: u32,
    bottoms: u32,
}

/// The 22 counters leave the top of each word free, for the mover and the quiet count's two bytes.
const SPARE: u32 = 24;

impl PackedPosition {
    /// Packs a position.
    pub fn new(position: &Position) -> Self {
        let [quiet_low, quiet_high] = position.quiet_plies().to_le_bytes().map(u32::from);
        let mut packed = Self {
            occupied: position.occupied(),
            black: (position.mover() as u32) << SPARE,
            officers: quiet_low << SPARE,
            bottoms: quiet_high << SPARE,
        };
        let mut bit = 0;
        for (_, column) in position.columns() {
            for counter in column.counters() {
                packed.black |= (counter.colour as u32) << bit;
                packed.officers |= u32::from(counter.is_officer) << bit;
                bit += 1;
            }
            packed.bottoms |= 1 << (bit - 1);
        }
        packed
    }

    /// The position that was packed.
    pub fn unpack(self) -> Position {
        let quiet_plies = [self.officers, self.bottoms].map(|word| (word >> SPARE) as u8);
        let mover = Colour::black_if(self.black >> SPARE != 0);
        let mut position = Position::empty(mover, u16::from_le_bytes(quiet_plies));
        let counter = |bit: u32| Counter {
            colour: Colour::black_if(self.black >> bit & 1 != 0),
            is_officer: self.officers >> bit & 1 != 0,
        };
        let mut top = 0;
        for square in self.occupied {
            let bottom = top + (self.bottoms >> top).trailing_zeros();
            let below = (top + 1..bottom + 1).map(counter);
            position.put(square, Some(below.fold(Column::single(counter(top)), Column::above)));
            top = bottom + 1;
        }
        position
    }
}
