//! Self-play, the replay window, the gate and the run directory of the Lasca trainer.
//!
//! A [`Trainer`] advances a [`Run`] one generation at a time. It never prints: each generation
//! returns its [`Metrics`]. Any number of [`Worker`]s in other processes can play games for it.

mod config;
mod diagnostics;
mod driver;
mod error;
mod gate;
mod intake;
mod ladder;
mod learning;
mod metrics;
mod migrate;
mod progress;
mod replay;
mod run;
mod sample;
mod schedule;
mod searchers;
mod selfplay;
mod shard;
mod targets;
mod trainer;
mod window;
mod worker;

pub use config::{Change, Config, ConfigError, Overrides};
pub use diagnostics::Diagnostics;
pub use error::Error;
pub use gate::Verdict;
pub use ladder::{RATED_NODES, RUNGS, Rung, UPPER_RUNGS};
pub use metrics::{Metrics, SelfPlayMetrics, StageSeconds, WorkerMetrics};
pub use progress::{Generation, Producer, Progress};
pub use run::{KeptGame, Run, read_stored, write_atomically};
pub use sample::Sample;
pub use selfplay::play_for_timing;
pub use trainer::{Closing, Notice, Setup, Trainer};
pub use worker::Worker;
