//! Reading what people write, and saying what is wrong with it.

mod moves;
mod position;
mod record;
mod tokens;

pub use moves::MoveError;
pub use position::PositionError;
pub use record::RecordError;
