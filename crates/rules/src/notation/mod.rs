//! Writing moves, positions and records, reading what people write, and saying what is wrong with it.

mod error;
mod header;
mod moves;
mod movetext;
mod naming;
mod position;
mod record;
mod titles;
mod tokens;
mod writer;

pub use error::RecordError;
pub use moves::MoveError;
pub use naming::Naming;
pub use position::PositionError;
