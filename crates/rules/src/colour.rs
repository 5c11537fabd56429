use std::{fmt, ops::Not};

use serde::{Deserialize, Serialize};

/// One of the two sides. `!colour` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts-rs", derive(ts_rs::TS))]
pub enum Colour {
    /// Starts on ranks 1 to 3 and moves first.
    White,
    /// Starts on ranks 5 to 7.
    Black,
}

impl Colour {
    /// Both colours, White first.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// 0 for White and 1 for Black.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    #[inline]
    pub(crate) const fn black_if(is_black: bool) -> Self {
        if is_black { Self::Black } else { Self::White }
    }
}

impl Not for Colour {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::black_if(self == Self::White)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["White", "Black"][self.index()])
    }
}
