use serde::Serialize;

use crate::Theme;

/// The puzzle on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PuzzleView {
    /// Its place among the session's puzzles, from 1.
    pub number: usize,
    /// How many those are.
    pub count: usize,
    /// From 1 to 5.
    pub difficulty: u8,
    /// Its themes, once they can give nothing away.
    pub themes: Vec<Theme>,
    /// How it is going.
    pub stage: PuzzleStage,
}

/// How a puzzle is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
