use std::ops::{Add, Neg, Sub};

/// The expected result for the side to move: -1 is a loss, 0 a draw and 1 a win.
///
/// It has no arithmetic, so it changes sides only through [`Self::for_opponent`].
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Value(f32);

impl Value {
    /// A certain win.
    pub const WIN: Self = Self(1.0);
    /// A draw, or even chances.
    pub const DRAW: Self = Self(0.0);
    /// A certain loss.
    pub const LOSS: Self = Self(-1.0);

    /// Wraps a number from -1 to 1 that is already from the mover's side.
    #[inline]
    pub const fn of_mover(value: f32) -> Self {
        Self(value)
    }

    /// The value at which the mover's [chances](Self::chances) have these log-odds.
    #[inline]
    pub fn from_log_odds(log_odds: f32) -> Self {
        Self(2.0 / (1.0 + (-log_odds).exp()) - 1.0)
    }

    /// The number, from the mover's side.
    #[inline]
    pub const fn get(self) -> f32 {
        self.0
    }

    /// The same prospects one ply earlier or later, when the other side is to move.
    #[inline]
    #[must_use]
    pub const fn for_opponent(self) -> Self {
        Self(-self.0)
    }

    /// How far apart the values of sound moves lie here, as a multiple of that in a level position.
    /// Values crowd together as they near a win or a loss.
    #[inline]
    pub fn spread(self) -> f32 {
        1.05 - self.0 * self.0
    }

    /// The expected share of the point, from 0 to 1.
    pub const fn chances(self) -> f32 {
        (self.0 + 1.0) / 2.0
    }
}

/// Alpha-beta's measure of a position for the side to move: the log-odds of its
/// [chances](Value::chances) in hundredths, or a forced result and its distance.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Score(pub(crate) i32);

impl Score {
    /// A draw, or even chances.
    pub const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(32_000);
    const WIN_NOW: i32 = 31_000;
    const LARGEST_ESTIMATE: i32 = 20_000;

    /// An estimate in hundredths of log-odds, held short of any forced result.
    #[inline]
    pub fn estimate(hundredths: i32) -> Self {
        Self(hundredths.clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE))
    }

    /// The side to move has no move left after so many plies. Negated, it is a win.
    #[inline]
    pub(crate) const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - Self::WIN_NOW)
    }

    /// The log-odds in hundredths. A forced result is beyond ±30,000.
    pub const fn hundredths(self) -> i32 {
        self.0
    }

    /// The plies to the end of the game, if the search found a forced win or loss.
    #[inline]
    pub const fn plies_to_end(self) -> Option<u32> {
        if self.is_forced() { Some(Self::WIN_NOW.abs_diff(self.0.abs())) } else { None }
    }

    #[inline]
    pub(crate) const fn is_forced(self) -> bool {
        self.0.abs() > 30_000
    }

    /// Brings a forced result so many plies nearer.
    #[inline]
    pub(crate) const fn sooner_by(self, plies: i32) -> Self {
        if self.is_forced() { Self(self.0 + self.0.signum() * plies) } else { self }
    }
}

impl From<Score> for Value {
    #[inline]
    fn from(score: Score) -> Self {
        Self::from_log_odds(score.0 as f32 / 100.0)
    }
}

impl From<Value> for Score {
    fn from(value: Value) -> Self {
        Self::estimate((200.0 * value.0.clamp(-0.9999, 0.9999).atanh()).round() as i32)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}
