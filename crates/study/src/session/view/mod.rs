//! A session as plain data. Every screen is a drawing of this.

mod atlas;
mod board;
mod build;
mod lines;
mod puzzle;
mod record;

use lasca_players::Level;
use lasca_rules::{Colour, Naming, NodeId, Rules, Square};
use serde::Serialize;

pub use atlas::AtlasMove;
pub use board::{Board, MoveView};
pub use lines::{Continuation, LineStep, LineView, Proof};
pub use puzzle::{Judgement, PuzzleStage, PuzzleView};
pub use record::{Entry, MistakeView, Ply, RecordView, ReviewSummary, ReviewView};

/// All that is about the position on the board. Making one takes time only in the length of a line.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct View {
    /// The rules in force.
    pub rules: Rules,
    /// How squares are named.
    pub naming: Naming,
    /// The side at the bottom of the screen.
    pub viewer: Colour,
    /// Who plays White and Black.
    pub players: [String; 2],
    /// The side that the engine plays.
    pub engine_side: Option<Colour>,
    /// The engine's level.
    #[ts(as = "Option<u8>")]
    pub level: Option<Level>,
    /// Whether the game is being studied and not played.
    pub is_study: bool,
    /// Whether there is an unfinished game that is not paused.
    pub is_in_play: bool,
    /// Whether the board shows another position than that game's.
    pub is_looking_back: bool,
    /// Whether a person has a move to take back.
    pub can_take_back: bool,
    /// Whether the main line was played here, and so cannot be edited.
    pub is_own_game: bool,
    /// Whether study has interrupted a game that can go on.
    pub can_resume: bool,
    /// Whether a deletion can be taken back.
    pub can_restore: bool,
    /// The node on the board.
    pub node: NodeId,
    /// Whether the tree has a move from it.
    pub has_next: bool,
    /// The position, as text.
    pub position: String,
    /// The side to move.
    pub mover: Colour,
    /// The columns, with any hops that have been chosen so far.
    pub board: Board,
    /// The chosen column's square, then the landings chosen so far.
    pub route: Vec<Square>,
    /// The squares that can be chosen next.
    pub targets: Vec<Square>,
    /// The moves that a person may play.
    pub legal: Vec<String>,
    /// Whether those are captures.
    pub must_capture: bool,
    /// The move that led here.
    pub last_move: Option<MoveView>,
    /// The comment on it, without a review's verdict.
    pub comment: String,
    /// A comment that comes before it.
    pub introduction: String,
    /// What a review said of it.
    pub verdict: Option<String>,
    /// The move that the review preferred.
    pub better: Option<MoveView>,
    /// The moves that `variation` switches between.
    pub alternatives: Vec<Ply>,
    /// Whether the board is off the main line.
    pub is_in_variation: bool,
    /// The nearby moves of the line through the board.
    pub line: Vec<Ply>,
    /// Whose turn it is and what they must know, or why the game is over.
    pub status: String,
    /// Whether the game is over here.
    pub is_over: bool,
    /// How the game ended, whichever position is on the board.
    pub ending: Option<Ending>,
    /// After a game, the level to play next.
    #[ts(as = "Option<u8>")]
    pub suggested_level: Option<Level>,
    /// The answer to the last command, or other news.
    pub message: Option<String>,
    /// The clocks, if the game has them.
    pub clocks: Option<ClocksView>,
    /// The hint, once one has been asked for and found.
    pub hint: Option<MoveView>,
    /// Whether the evaluation is switched on.
    pub shows_evaluation: bool,
    /// Who is ahead, if that is switched on and known.
    pub evaluation: Option<Evaluation>,
    /// Whether the best lines are switched on.
    pub shows_lines: bool,
    /// The best lines, if they are switched on and known.
    pub lines: Vec<Continuation>,
    /// The depth of the search behind them.
    pub depth: usize,
    /// Whether that search is still going on.
    pub is_analysing: bool,
    /// Whether a proof is being looked for.
    pub is_solving: bool,
    /// The proof, once one has been found for this position.
    pub proof: Option<Proof>,
    /// For a review under way, the plies done and the plies in all.
    pub review_progress: Option<(usize, usize)>,
    /// Whether a mistake is being tried again. The view then holds nothing that gives the answer away.
    pub is_retrying: bool,
    /// The name of the opening that has been played, if it has one.
    pub opening: Option<&'static str>,
    /// In study, what the atlas says of each legal move.
    pub atlas: Vec<Continuation>,
    /// The puzzle, if the game began from one.
    pub puzzle: Option<PuzzleView>,
}

/// The two clocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct ClocksView {
    /// White's and Black's time, such as `4:59` or `0:07.2`.
    pub times: [String; 2],
    /// Whose is running.
    pub running: Option<Colour>,
    /// Whether each is nearly out of time.
    pub is_low: [bool; 2],
}

/// The end of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Ending {
    /// Who won, unless it was drawn.
    pub winner: Option<Colour>,
    /// Why it ended.
    pub reason: String,
}

/// Who is ahead.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Evaluation {
    /// White's share of the point.
    pub chances: f32,
    /// `White's chances: 54%`, or who wins by force.
    pub text: String,
}
