//! Board tensors, checkpoints and fast CPU inference for Lasca networks.
//!
//! A [`Checkpoint`] holds float [`Weights`]. [`Network`] is their integer form, and an
//! [`Inference`] evaluates positions with it for either search.
//!
//! ```
//! use lasca_net::{Family, Inference, Network, Shape, Weights};
//! use lasca_rules::{Position, Rules};
//! use lasca_search::{Scorer, Seed};
//!
//! let network = Network::new(&Weights::random(Shape::new(Family::Sparse, 128, 16, 0)?, Seed(1)))?;
//! let score = Inference::new(network, Rules::default()).score(&Position::start());
//! assert!(score.hundredths().abs() < 100);
//! # Ok::<(), lasca_net::WeightsError>(())
//! ```

mod checkpoint;
mod dense;
mod family;
pub mod features;
mod fixed_point;
mod inference;
mod kernel;
mod layer;
mod network;
pub mod policy;
mod shape;
mod weights;

pub use checkpoint::{Checkpoint, Origin, Sources};
pub use family::Family;
pub use inference::Inference;
pub use kernel::Kernel;
pub use layer::Layer;
pub use network::Network;
pub use shape::Shape;
pub use weights::{Weights, WeightsError};
