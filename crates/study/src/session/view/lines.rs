//! Lines of play that are not in the record: the engine's, the atlas's and the solver's.

use lasca_players::opening_name;
use lasca_rules::{Move, Naming, Position, Square};
use lasca_search::{Line, Score, Solution, Value};
use serde::Serialize;

use super::Board;
use crate::Session;
use crate::wording::{percentage, prospects, proved, sequence, whites_chances};

/// A move, and the play expected after it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LineView {
    /// The mover's chances as a percentage, or a forced result.
    pub prospects: String,
    /// The mover's share of the point.
    pub chances: f32,
    /// The squares of the first move.
    pub squares: Vec<Square>,
    /// The moves.
    pub moves: Vec<String>,
}

impl LineView {
    /// A line from a position.
    pub fn new(naming: Naming, position: &Position, line: &Line) -> Self {
        Self {
            prospects: prospects(line.score),
            chances: Value::from(line.score).chances(),
            squares: line.moves[0].squares().collect(),
            moves: sequence(naming, position, &line.moves),
        }
    }
}

/// A line from the board, with all that is needed to preview it.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Continuation {
    /// As the side to move sees it.
    #[serde(skip)]
    pub line: LineView,
    /// White's share of the point.
    pub chances: f32,
    /// The same as a percentage, or a forced result such as `Black in 5`.
    pub outlook: String,
    /// The opening that its first move completes, if that has a name.
    pub name: Option<&'static str>,
    /// Its moves.
    pub steps: Vec<LineStep>,
}

/// A move of a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct LineStep {
    /// Its number, such as `3.` or `3...`.
    pub label: String,
    /// As it is written.
    pub text: String,
    /// The starting square, then every landing.
    pub squares: Vec<Square>,
    /// The board after it.
    pub board: Board,
}

/// What the solver has proved of the position on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Proof {
    /// The result, in words.
    pub text: String,
    /// The quickest win against the longest defence.
    pub steps: Vec<LineStep>,
}

impl Session {
    pub(super) fn continuation(&self, line: &Line) -> Continuation {
        let (position, mover) = (self.position(), self.position().mover());
        let chances = whites_chances(position, line.score);
        let winner = if line.score > Score::DRAW { mover } else { !mover };
        Continuation {
            line: LineView::new(self.naming(), position, line),
            chances,
            outlook: line
                .score
                .plies_to_end()
                .map_or(percentage(chances), |plies| format!("{winner} in {plies}")),
            name: opening_name([position.after(line.moves[0])]),
            steps: self.steps(&line.moves),
        }
    }

    pub(super) fn proof(&self, solution: &Solution) -> Proof {
        Proof { text: proved(solution), steps: self.steps(&solution.line) }
    }

    fn steps(&self, moves: &[Move]) -> Vec<LineStep> {
        let step = |position: &mut Position, (&played, ply): (&Move, usize)| {
            let (label, text) = (self.tree.ply_label(ply), self.naming().write(position, played));
            position.play(played);
            Some(LineStep {
                label,
                text,
                squares: played.squares().collect(),
                board: Board(*position),
            })
        };
        moves.iter().zip(self.tree.ply(self.at) + 1..).scan(*self.position(), step).collect()
    }
}
