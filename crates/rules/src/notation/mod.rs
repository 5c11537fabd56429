//! Writing moves, positions and records, reading what people write, and saying what is wrong with it.

mod header;
mod moves;
mod movetext;
mod naming;
mod position;
mod record;
mod tokens;
mod writer;

pub use moves::MoveError;
pub use naming::Naming;
pub use position::PositionError;
pub use record::RecordError;
