use std::iter;

use serde::Serialize;

use crate::{Move, Position, Square};

/// How squares are named when writing. Reading takes either.
///
/// ```
/// use lasca_rules::{Naming, Position};
///
/// let position: Position = "c3W e7b".parse()?;
/// assert_eq!(Naming::Lasker.position(&position), "9W 24b w 0");
/// # Ok::<(), lasca_rules::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts-rs", derive(ts_rs::TS))]
pub enum Naming {
    /// A file and a rank, such as `c3`.
    #[default]
    Algebraic,
    /// As in Lasker's booklet: numbers, with every square that a move passes.
    Lasker,
}

impl Naming {
    /// The naming that a move or a position was typed in, so that an error can answer in it.
    pub(super) fn of(text: &str) -> Self {
        if text.starts_with(|c: char| c.is_ascii_digit()) { Self::Lasker } else { Self::Algebraic }
    }

    /// A square's name.
    pub fn square(self, square: Square) -> String {
        match self {
            Self::Algebraic => square.to_string(),
            Self::Lasker => square.number().to_string(),
        }
    }

    /// A legal move, with `*` after a promotion.
    pub fn write(self, position: &Position, played: Move) -> String {
        self.route(played) + if position.promotes(played) { "*" } else { "" }
    }

    /// A position.
    pub fn position(self, position: &Position) -> String {
        let columns =
            position.columns().map(|(at, column)| format!("{}{column} ", self.square(at)));
        let mover = ["w", "b"][position.mover().index()];
        format!("{}{mover} {}", String::from_iter(columns), position.quiet_plies())
    }

    /// A move with no mark.
    pub(super) fn route(self, played: Move) -> String {
        match self {
            Self::Algebraic => played.to_string(),
            Self::Lasker => by_number(played),
        }
    }
}

fn by_number(played: Move) -> String {
    let numbers = squares_passed(played).into_iter().map(|square| square.number().to_string());
    numbers.collect::<Vec<_>>().join("-")
}

pub(super) fn squares_passed(played: Move) -> Vec<Square> {
    let passed = played.hops().flat_map(|hop| [hop.over(), hop.to]);
    let mut squares: Vec<Square> = iter::once(played.from()).chain(passed).collect();
    squares.dedup();
    squares
}
