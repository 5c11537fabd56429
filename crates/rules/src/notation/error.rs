use crate::{Game, MoveError};

/// Why text is not a game record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    /// The text has neither moves nor tags.
    #[error("no game found; moves are written like `1. c3-d4 e5xc3`")]
    Empty,
    /// A tag, comment or variation is malformed.
    #[error("line {line}: {cause}")]
    Malformed {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A move cannot be played.
    #[error("line {line}, move {} ({}): {cause}", game.move_number(game.moves().len()), game.position().mover())]
    Move {
        /// The line, from 1.
        line: usize,
        /// The game up to that move.
        game: Box<Game>,
        /// Why the move was refused.
        cause: MoveError,
    },
}
