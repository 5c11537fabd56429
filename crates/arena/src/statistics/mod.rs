//! Ratings, their intervals, and tests of whether a difference is real.

mod comparison;
mod difference;
mod ratings;
mod spread;
mod sprt;
mod tally;

pub use comparison::Comparison;
pub use ratings::{Meeting, ratings};
pub use spread::{Spread, group};
pub use sprt::{Decision, Sprt};
pub use tally::{Rating, Tally};
