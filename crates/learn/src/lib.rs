//! The `burn` models, losses, optimiser and devices that train Lasca networks.
//!
//! Fill a [`Batch`] with positions and their [`Target`]s, and hand it to a [`Learner`].
//! A [`Model`] also answers the [`Leaves`] of many searches at once.

mod agreement;
mod batch;
mod boards;
mod device;
mod failure;
mod family;
#[cfg(feature = "gpu")]
mod gpu;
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

pub use agreement::Agreement;
pub use batch::{Batch, Target};
pub use device::{Backend, Device, DeviceError, Precision};
pub use failure::Failure;
pub use inputs::Inputs;
pub use learner::Learner;
pub use leaves::{Answers, Leaves};
pub use loss::Losses;
pub use model::{Model, Prediction};
pub use optimiser::StepSettings;
pub use state::LearnerState;
