//! The rules of Lasca, Emanuel Lasker's stacking draughts: positions, moves, notation and records.
//!
//! ```
//! use lasca_rules::{Position, Variant};
//!
//! let start = Position::start();
//! let step = start.read_move(Variant::Classic, "c3-d4")?;
//! let replies = start.after(step).legal_moves(Variant::Classic);
//! assert_eq!(replies[0].to_string(), "e5xc3");
//! # Ok::<(), lasca_rules::MoveError>(())
//! ```

mod colour;
mod column;
mod game;
mod glyph;
mod movegen;
mod moves;
mod notation;
mod packed;
mod position;
mod rules;
mod square;
mod square_set;
mod tree;

pub use colour::Colour;
pub use column::{Column, Counter};
pub use game::Game;
pub use glyph::Glyph;
pub use moves::{Hop, Move, MoveList};
pub use notation::{MoveError, Naming, PositionError, RecordError};
pub use packed::PackedPosition;
pub use position::Position;
pub use rules::{Outcome, Rules, UnknownVariant, Variant};
pub use square::{Direction, Square};
pub use square_set::SquareSet;
pub use tree::{Annotation, GameTree, NodeId, Step};
