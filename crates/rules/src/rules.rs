use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Colour, Position};

/// The one rule of movement on which the sources disagree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts-rs", derive(ts_rs::TS))]
pub enum Variant {
    /// Lasker's rule: a move never jumps the same column twice.
    #[default]
    Classic,
    /// A column is jumped again for as long as its new commander is an enemy.
    Rejump,
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classic => "classic",
            Self::Rejump => "rejump",
        })
    }
}

/// Text that names no [`Variant`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown rules {0:?}; use classic or rejump")]
pub struct UnknownVariant(String);

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(text: &str) -> Result<Self, UnknownVariant> {
        [Self::Classic, Self::Rejump]
            .into_iter()
            .find(|variant| text.trim().eq_ignore_ascii_case(&variant.to_string()))
            .ok_or_else(|| UnknownVariant(text.to_owned()))
    }
}

/// How a finished game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// This side won.
    Win(Colour),
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// Who won, unless it is a draw.
    pub fn winner(self) -> Option<Colour> {
        if let Self::Win(winner) = self { Some(winner) } else { None }
    }

    /// 1 for a win by `colour`, 0.5 for a draw and 0 for a loss.
    pub fn score_for(self, colour: Colour) -> f32 {
        match self {
            Self::Win(winner) => f32::from(winner == colour),
            Self::Draw => 0.5,
        }
    }
}

/// Everything that two players must agree on: how columns jump and when a game is drawn.
///
/// ```
/// use lasca_rules::{Colour, Outcome, Rules};
///
/// let blocked = "a1w b2b c3b w 60".parse()?;
/// assert_eq!(Rules::default().outcome(&blocked), Some(Outcome::Win(Colour::Black)));
/// # Ok::<(), lasca_rules::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts-rs", derive(ts_rs::TS))]
pub struct Rules {
    /// Whether a column can be jumped twice in a move.
    pub variant: Variant,
    /// So many plies in a row without a capture or a promotion draw. 0 turns the rule off.
    pub draw_plies: u16,
}

impl Default for Rules {
    fn default() -> Self {
        Self { variant: Variant::Classic, draw_plies: 60 }
    }
}

impl Rules {
    /// How many more quiet plies would draw: `u16::MAX` if the rule is off.
    #[inline]
    pub const fn plies_to_draw(self, position: &Position) -> u16 {
        match self.draw_plies {
            0 => u16::MAX,
            limit => limit.saturating_sub(position.quiet_plies()),
        }
    }

    /// The result, if the game is over. Having no move loses even when the draw is due.
    #[inline]
    pub fn outcome(self, position: &Position) -> Option<Outcome> {
        if position.can_move() {
            (self.plies_to_draw(position) == 0).then_some(Outcome::Draw)
        } else {
            Some(Outcome::Win(!position.mover()))
        }
    }
}
