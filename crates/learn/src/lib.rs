//! The `burn` models, losses, optimiser and devices that train Lasca networks.
//!
//! Fill a [`Batch`] with positions and their [`Target`]s, and hand it to a [`Learner`].
//! A [`Model`] also evaluates the leaves of many searches at once.

mod batch;
mod device;
mod failure;
mod family;
mod inputs;
mod learner;
mod leaves;
mod loss;
mod model;
mod optimiser;
mod ragged;
mod state;
#[cfg(test)]
mod tests;

pub use batch::{Batch, Target};
pub use device::{Backend, Device, DeviceError};
pub use failure::Failure;
pub use inputs::Inputs;
pub use learner::Learner;
pub use loss::Losses;
pub use model::{Model, Prediction};
pub use optimiser::StepSettings;
pub use state::LearnerState;
