use std::{fmt, num::NonZeroU32};

use crate::Colour;

/// A soldier or an officer of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter {
    /// The side it belongs to.
    pub colour: Colour,
    /// Whether it has been promoted.
    pub is_officer: bool,
}

impl fmt::Display for Counter {
    /// Writes `w` or `b` for a soldier and `W` or `B` for an officer.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad([["w", "W"], ["b", "B"]][self.colour.index()][usize::from(self.is_officer)])
    }
}

/// The counters on one square: a run of the owner's *guards* above a run of *prisoners*.
/// The top guard is the *commander*.
///
/// ```
/// use lasca_rules::{Colour, Position, Square};
///
/// let position: Position = "d4Bbw".parse()?;
/// let column = position.column(Square::from_name("d4").unwrap()).unwrap();
/// assert_eq!((column.owner(), column.guards(), column.prisoners()), (Colour::Black, 2, 1));
/// # Ok::<(), lasca_rules::PositionError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Column(NonZeroU32);

// From the lowest bit: the owner, 4 bits of guards, 4 of prisoners, and 22 officer flags.
const GUARDS: u32 = 1;
const PRISONERS: u32 = 5;
const OFFICERS: u32 = 9;

impl Column {
    /// The most counters that a side has.
    pub(crate) const COUNTERS_A_SIDE: u32 = 11;

    /// `None` without a guard.
    #[inline]
    fn new(owner: Colour, guards: u32, prisoners: u32, officers: u32) -> Option<Self> {
        let bits = owner as u32 | guards << GUARDS | prisoners << PRISONERS | officers << OFFICERS;
        NonZeroU32::new(if guards == 0 { 0 } else { bits }).map(Self)
    }

    pub(crate) fn single(counter: Counter) -> Self {
        Self::new(counter.colour, 1, 0, counter.is_officer.into()).expect("it has a guard")
    }

    /// The column of so many counters, whose colours and ranks are the lowest bits of the flags.
    #[inline]
    pub(crate) fn from_flags(height: u32, black: u32, officers: u32) -> Option<Self> {
        let is_black = black & 1;
        let guards = (black ^ is_black.wrapping_neg() | 1 << height).trailing_zeros();
        let officers = officers & ((1 << height) - 1);
        Self::new(Colour::black_if(is_black != 0), guards, height - guards, officers)
    }

    /// Bit `n` is set if the counter `n` places under the commander is black.
    #[inline]
    pub(crate) const fn black_flags(self) -> u32 {
        let (guards, all) = ((1 << self.guards()) - 1, (1 << self.height()) - 1);
        guards ^ (all * (1 - self.owner() as u32))
    }

    /// The side that the commander belongs to.
    #[inline]
    pub const fn owner(self) -> Colour {
        Colour::black_if(self.bits() & 1 != 0)
    }

    /// The number of the owner's counters, the commander included.
    #[inline]
    pub const fn guards(self) -> u32 {
        self.bits() >> GUARDS & 15
    }

    /// The number of the opponent's counters.
    #[inline]
    pub const fn prisoners(self) -> u32 {
        self.bits() >> PRISONERS & 15
    }

    /// The number of counters.
    #[inline]
    pub const fn height(self) -> u32 {
        self.guards() + self.prisoners()
    }

    /// Bit `n` is set if the counter `n` places under the commander is an officer.
    #[inline]
    pub const fn officer_flags(self) -> u32 {
        self.bits() >> OFFICERS
    }

    /// The top counter, which decides how the column moves.
    #[inline]
    pub const fn commander(self) -> Counter {
        Counter { colour: self.owner(), is_officer: self.officer_flags() & 1 != 0 }
    }

    /// The counters from the top down.
    pub fn counters(self) -> impl Iterator<Item = Counter> {
        (0..self.height()).map(move |depth| Counter {
            colour: if depth < self.guards() { self.owner() } else { !self.owner() },
            is_officer: self.officer_flags() >> depth & 1 != 0,
        })
    }

    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(crate) fn promoted_if(self, is_promotion: bool) -> Self {
        Self(self.0 | u32::from(is_promotion) << OFFICERS)
    }

    /// What stays on the square when the commander is taken.
    #[inline]
    pub(crate) fn without_commander(self) -> Option<Self> {
        let officers = self.officer_flags() >> 1;
        match self.guards() {
            1 => Self::new(!self.owner(), self.prisoners(), 0, officers),
            guards => Self::new(self.owner(), guards - 1, self.prisoners(), officers),
        }
    }

    /// Puts a counter at the bottom. A guard must not go under a prisoner.
    #[inline]
    pub(crate) fn above(self, counter: Counter) -> Self {
        let count = if counter.colour == self.owner() { GUARDS } else { PRISONERS };
        let flag = u32::from(counter.is_officer) << (OFFICERS + self.height());
        Self(self.0.saturating_add(1 << count) | flag)
    }
}

impl fmt::Display for Column {
    /// Writes the counters from the top down, such as `Wbb`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.counters().try_for_each(|counter| write!(f, "{counter}"))
    }
}

impl fmt::Debug for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
