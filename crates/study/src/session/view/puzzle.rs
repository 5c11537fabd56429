use lasca_rules::Square;
use serde::Serialize;

use crate::{Credit, Theme};

/// The puzzle on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct PuzzleView {
    /// Its number, if it is a built-in one.
    pub number: Option<usize>,
    /// Whether the session has another after it.
    pub has_next: bool,
    /// From 1 to 5.
    pub difficulty: u8,
    /// Its themes, once they can give nothing away.
    #[ts(as = "Vec<String>")]
    pub themes: Vec<Theme>,
    /// How it is going.
    pub stage: PuzzleStage,
    /// What a solution now would count as.
    pub credit: Credit,
    /// The verdict on the solver's last move.
    pub judgement: Option<Judgement>,
}

/// Whether a move in a puzzle wins in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Judgement {
    /// Where the move landed.
    pub square: Square,
    /// Whether it does.
    pub is_right: bool,
}

/// How a puzzle is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum PuzzleStage {
    /// Every move so far wins in time.
    Open,
    /// A wrong move's refutation can be stepped through, and undo takes the move back.
    Refuted,
    /// The solution can be stepped through, and undo hides it again.
    Shown,
    /// It has been won.
    Solved,
    /// It has been left for free study.
    Studied,
}
