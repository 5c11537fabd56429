//! What goes into a session, and what comes out of it.

use std::time::Duration;

use lasca_players::Level;
use lasca_rules::{NodeId, Square};
use serde::Deserialize;

use super::Sequel;
use crate::{Answer, Attempted, Task};

/// Something that happens to a session.
#[derive(Clone, Debug)]
pub enum Action {
    /// A person asks for something.
    Command(Command),
    /// So much time has passed.
    Tick(Duration),
    /// An answer to an [`Effect::Start`]. One that is no longer awaited is dropped.
    Answer(RequestId, Answer),
    /// The host has something to say, such as where it saved the game.
    Notice(String),
}

/// What a person can ask for.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "command", content = "with", rename_all = "snake_case")]
pub enum Command {
    /// A typed line: a move, or the word for another command.
    Type(String),
    /// Takes a square as the column to move, or as its next landing.
    Choose(Square),
    /// Adds a line of moves from the board to the tree.
    Follow {
        /// The moves.
        moves: Vec<String>,
        /// How many of them to play on the board.
        to: usize,
    },
    /// Takes back the last square chosen.
    Unchoose,
    /// Lets go of the chosen column.
    LetGo,
    /// In a game that is being played, takes back a person's last move. Otherwise it steps back.
    Undo,
    /// Plays what was just taken back again, or else steps forward.
    Redo,
    /// Shows the position a ply earlier.
    Back,
    /// Shows the position a ply later.
    Forward,
    /// Goes to the start.
    First,
    /// Goes to the end of the line.
    Last,
    /// Goes to a node.
    GoTo(NodeId),
    /// Switches to the alternative of this number, or to the next one.
    Variation(Option<usize>),
    /// Leaves a variation for the main line.
    MainLine,
    /// Makes this line the main line.
    Promote,
    /// Deletes the last move, and all that follows it.
    Delete,
    /// Takes back a deletion, if nothing has been changed since.
    Restore,
    /// Replaces the comment on the last move.
    Comment(String),
    /// Replaces its mark with one such as `!?`, or with none.
    Mark(String),
    /// Shows a good move.
    Hint,
    /// Lists the legal moves.
    Moves,
    /// Gives the game up.
    Resign,
    /// Ends a game between two people as a draw.
    Draw,
    /// Gives the engine the side to move: in this game if that is being played, or else in a new one.
    Go,
    /// Pauses any game, and shows the best lines.
    Study,
    /// Goes back from study to the game, with its engine and its clock.
    Resume,
    /// Changes the opponent's level.
    Level(Level),
    /// Shows or hides who is ahead.
    Evaluation,
    /// Shows or hides the best lines.
    Lines,
    /// Analyses this position for longer.
    Deeper,
    /// Looks for a proof of this position's result.
    Solve,
    /// Reviews this line, at so many nodes a position or the usual number.
    Review(Option<u64>),
    /// Cuts a review or a proof short.
    Stop,
    /// Goes to the next mistake that a review found.
    NextMistake,
    /// Goes to before that mistake, for a second try.
    Retry,
    /// Turns the board.
    Flip,
    /// Switches between square names and Lasker's numbers.
    Numbers,
    /// Gives the position as text.
    Position,
    /// Saves the game, under this name or its usual one.
    Save(Option<String>),
    /// Starts another game, or the next puzzle.
    New,
    /// Starts another game with the colours swapped, at this level or the same one.
    Rematch(Option<Level>),
    /// Shows the rules and the commands.
    Help,
    /// Leaves.
    Quit,
}

/// Ties an answer to the request that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct RequestId(pub(super) u64);

/// Something for the host to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Give a task to the [`Engines`](crate::Engines), and bring back their answers.
    Start(RequestId, Box<Task>),
    /// Tell that task to finish.
    Stop(RequestId),
    /// Save [`Session::tree`](crate::Session::tree), under this name or its usual one.
    Save(Option<String>),
    /// Save the game if need be, and go on with [`Session::sequel`](crate::Session::sequel).
    New(Sequel),
    /// Note this in the [`Progress`](crate::Progress) with puzzles.
    Attempted(Box<Attempted>),
    /// Pass this on to the screen.
    Tell(News),
}

/// Something that a screen may want to announce. The view holds all that lasts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum News {
    /// The view has a new message, which is this.
    Message(String),
    /// The engine has played the last move on the board.
    EngineMoved,
    /// A review has been added to the game.
    Reviewed,
    /// The rules and the commands are wanted.
    Help,
    /// The person wants to leave.
    Quit,
}
