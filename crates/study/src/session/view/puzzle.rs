use serde::Serialize;

use crate::Theme;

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
}

/// How a puzzle is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum PuzzleStage {
    /// Every move so far wins in time.
    Open,
    /// The board shows a wrong move's refutation, which undo takes back.
    Refuted,
    /// It has been won.
    Solved,
    /// It has been left for free study.
    Studied,
}
