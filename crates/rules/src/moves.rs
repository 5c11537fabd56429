use std::{fmt, iter, num::NonZeroU32, ops::Deref};

use smallvec::SmallVec;

use crate::{Direction, Square};

/// A step, or a capture with its whole route. Two routes with the same ends are two moves.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Move(NonZeroU32);

// From the lowest bit: 5 bits of origin, 4 of jumps, and 2 for each of up to 11 directions.
// The top bit is always set, so that `Option<Move>` is no larger.
const JUMPS: u32 = 5;
const DIRECTIONS: u32 = 9;

/// One step, or one jump of a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    /// Where it starts.
    pub from: Square,
    /// Which way it goes.
    pub direction: Direction,
    /// Where it lands.
    pub to: Square,
}

impl Hop {
    /// The square next to its start: the one jumped over, or for a step the landing.
    #[inline]
    pub const fn over(self) -> Square {
        self.from.towards(self.direction)
    }
}

impl Move {
    #[inline]
    const fn new(bits: u32) -> Self {
        Self(NonZeroU32::new(bits | 1 << 31).expect("the top bit is set"))
    }

    #[inline]
    pub(crate) const fn step(from: Square, direction: Direction) -> Self {
        Self::new(from.0 as u32 | (direction as u32) << DIRECTIONS)
    }

    /// A capture with no jump yet, to be built up with [`Self::then_jump`].
    #[inline]
    pub(crate) const fn capture_from(from: Square) -> Self {
        Self::new(from.0 as u32)
    }

    #[inline]
    pub(crate) const fn then_jump(self, direction: Direction) -> Self {
        Self::new(
            (self.0.get() | (direction as u32) << (DIRECTIONS + 2 * self.jumps())) + (1 << JUMPS),
        )
    }

    /// The square that the column leaves.
    #[inline]
    pub const fn from(self) -> Square {
        Square(self.0.get() as u8 & 31)
    }

    /// The square where the column ends.
    #[inline]
    pub fn to(self) -> Square {
        self.hops().fold(self.from(), |_, hop| hop.to)
    }

    /// The number of counters taken: 0 for a step.
    #[inline]
    pub const fn jumps(self) -> u32 {
        self.0.get() >> JUMPS & 15
    }

    /// Whether it takes any counter.
    #[inline]
    pub const fn is_capture(self) -> bool {
        self.jumps() != 0
    }

    /// The direction of the step, or of the first jump.
    #[inline]
    pub const fn direction(self) -> Direction {
        self.nth_direction(0)
    }

    #[inline]
    const fn nth_direction(self, n: u32) -> Direction {
        Direction::ALL[(self.0.get() >> (DIRECTIONS + 2 * n) & 3) as usize]
    }

    /// The step, or the jumps in order.
    #[inline]
    pub fn hops(self) -> impl Iterator<Item = Hop> {
        let mut at = self.from();
        (0..self.jumps().max(1)).map(move |n| {
            let (from, direction) = (at, self.nth_direction(n));
            let next = from.towards(direction);
            at = if self.is_capture() { next.towards(direction) } else { next };
            Hop { from, direction, to: at }
        })
    }

    /// The starting square, then every landing.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        iter::once(self.from()).chain(self.hops().map(|hop| hop.to))
    }

    /// The same move in the [mirrored](crate::Position::mirrored) position.
    pub const fn mirrored(self) -> Self {
        // East and west differ in the low bit of a direction.
        let hops = if self.is_capture() { self.jumps() } else { 1 };
        let low_bits = 0x5555_5555 & ((1 << (2 * hops)) - 1);
        Self::new((self.0.get() & !31 | self.from().mirrored().0 as u32) ^ low_bits << DIRECTIONS)
    }
}

impl fmt::Display for Move {
    /// Writes `c3-d4` or `d2xb4xd6`, with no mark for a promotion.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.is_capture() { 'x' } else { '-' };
        write!(f, "{}", Self::from(*self))?;
        self.hops().try_for_each(|hop| write!(f, "{separator}{}", hop.to))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The legal moves of a position, read as a slice. It allocates only past 32 moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(pub(crate) SmallVec<[Move; 32]>);

impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}
