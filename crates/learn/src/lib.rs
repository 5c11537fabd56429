//! The `burn` model, losses and optimiser that train Lasca networks.
//!
//! Fill a [`Batch`] with positions and their [`Target`]s, and hand it to a [`Learner`].

mod batch;
mod learner;
mod loss;
mod model;
mod sparse;
#[cfg(test)]
mod tests;

pub use batch::{Batch, Target};
pub use learner::{Learner, LearnerState, StepSettings};
pub use loss::Losses;
pub use model::{Model, Prediction};
