//! Self-play, the replay window, the gate and the run directory of the Lasca trainer.
//!
//! A [`Trainer`] advances a [`Run`] one generation at a time. It never prints: each generation
//! returns its [`Metrics`].

mod budget;
mod config;
mod error;
mod gate;
mod ladder;
mod learning;
mod metrics;
mod progress;
mod run;
mod selfplay;
mod shard;
mod targets;
mod trainer;
mod window;

pub use config::{Change, Config, ConfigError, Overrides};
pub use error::Error;
pub use gate::Verdict;
pub use ladder::{RATED_NODES, RUNGS, Rung};
pub use metrics::{Metrics, SelfPlayMetrics, StageSeconds};
pub use progress::{Generation, Progress};
pub use run::{Run, read_stored, write_atomically};
pub use selfplay::SelfPlay;
pub use trainer::Trainer;
