use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Colour;

/// One of the 25 playing squares, ordered as Lasker numbered them: a1, c1, e1, g1, b2 and so on.
///
/// ```
/// use lasca_rules::{Direction, Square};
///
/// let c3 = Square::from_name("c3").unwrap();
/// assert_eq!(c3.number(), 9);
/// assert_eq!(c3.neighbour(Direction::NorthEast), Square::from_name("d4"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "ts-rs", derive(ts_rs::TS), ts(type = "string"))]
pub struct Square(pub(crate) u8);

impl Square {
    /// The number of playing squares.
    pub const COUNT: usize = 25;

    /// Every square, in Lasker's order.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The square at a file and rank counted from 0, if it is on the board and played on.
    pub const fn at(file: u8, rank: u8) -> Option<Self> {
        if file < 7 && rank < 7 && file % 2 == rank % 2 {
            Some(Self((rank * 7 + file) / 2))
        } else {
            None
        }
    }

    /// Reads a name such as `c3`, in either letter case, or one of Lasker's numbers.
    pub fn from_name(name: &str) -> Option<Self> {
        match *name.to_ascii_lowercase().as_bytes() {
            [file @ b'a'..=b'g', rank @ b'1'..=b'7'] => Self::at(file - b'a', rank - b'1'),
            _ => Self::all().nth(name.parse::<usize>().ok()?.checked_sub(1)?),
        }
    }

    /// The square's place in Lasker's order, from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Lasker's number, from 1 to 25.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// The file, from 0 for `a`.
    pub const fn file(self) -> u8 {
        self.0 * 2 % 7
    }

    /// The rank, from 0 on White's side.
    pub const fn rank(self) -> u8 {
        self.0 * 2 / 7
    }

    /// The next square in a direction, unless that is off the board.
    pub const fn neighbour(self, direction: Direction) -> Option<Self> {
        let (files, ranks) = [(-1, 1), (1, 1), (-1, -1), (1, -1)][direction.index()];
        Self::at(self.file().wrapping_add_signed(files), self.rank().wrapping_add_signed(ranks))
    }

    /// The square reflected left to right.
    pub const fn mirrored(self) -> Self {
        Self((self.rank() * 7 + 6 - self.file()) / 2)
    }

    /// The square as `viewer` sees it from its own side: Black's board is given a half turn.
    #[inline]
    pub const fn seen_by(self, viewer: Colour) -> Self {
        match viewer {
            Colour::White => self,
            Colour::Black => Self(24 - self.0),
        }
    }

    /// [`Self::neighbour`] for callers that know it exists.
    #[inline]
    pub(crate) const fn towards(self, direction: Direction) -> Self {
        Self(self.0.wrapping_add_signed(direction.offset()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Square {
    /// Writes its name.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(&name).ok_or_else(|| de::Error::custom("not a playing square"))
    }
}

/// A diagonal direction. North is towards rank 7 and east towards file g.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Forward and left for White.
    NorthWest,
    /// Forward and right for White.
    NorthEast,
    /// Forward and right for Black.
    SouthWest,
    /// Forward and left for Black.
    SouthEast,
}

impl Direction {
    /// The four directions, in the order of [`Self::index`].
    pub const ALL: [Self; 4] = [Self::NorthWest, Self::NorthEast, Self::SouthWest, Self::SouthEast];

    /// The direction's place in [`Self::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The direction as `viewer` sees it from its own side.
    #[inline]
    pub const fn seen_by(self, viewer: Colour) -> Self {
        Self::ALL[self.index() ^ (3 * viewer.index())]
    }

    #[inline]
    pub(crate) const fn is_forward_for(self, colour: Colour) -> bool {
        self.index() / 2 == colour.index()
    }

    /// What one step adds to a square's index: Lasker's numbering makes it the same everywhere.
    #[inline]
    pub(crate) const fn offset(self) -> i8 {
        [3, 4, -4, -3][self.index()]
    }
}
