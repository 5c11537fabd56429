//! Board tensors, checkpoints and fast CPU inference for Lasca networks.
//!
//! A [`Checkpoint`] holds float [`Weights`]. [`Network`] is their integer form, and an
//! [`Inference`] evaluates positions with it for either search.
//!
//! ```
//! use lasca_net::{Inference, Network, Shape, Weights};
//! use lasca_rules::{Position, Rules};
//! use lasca_search::{Scorer, Seed};
//!
//! let network = Network::new(&Weights::random(Shape::sparse(128, 16)?, Seed(1)))?;
//! let score = Inference::new(network, Rules::default()).score(&Position::start());
//! assert!(score.hundredths().abs() < 100);
//! # Ok::<(), lasca_net::WeightsError>(())
//! ```

mod checkpoint;
mod dense;
pub mod features;
mod fixed_point;
mod inference;
mod kernel;
mod network;
pub mod policy;
mod shape;
mod stored;
mod weights;

pub use checkpoint::{Checkpoint, Origin, Sources};
pub use inference::Inference;
pub use kernel::Kernel;
pub use network::Network;
pub use shape::{Family, Layer, Shape};
pub use stored::{FormatError, MAX_FILE_BYTES, Payload, Stored};
pub use weights::{Weights, WeightsError};
