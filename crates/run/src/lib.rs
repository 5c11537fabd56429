//! A training run on disk: its settings, games, metrics and checkpoints. None of it needs `burn`.
//!
//! A [`Run`] reads a run's directory, even while it is being trained. The one process that trains it
//! writes through a [`Store`]. `docs/formats.md` describes the files.

pub mod config;
mod directory;
mod error;
mod export;
pub mod metrics;
mod migrate;
mod progress;
pub mod replay;
pub mod sample;
pub mod shard;
pub mod targets;
pub mod tensors;

pub use config::{Change, Config, ConfigError, Overrides};
pub use directory::{
    Activity, Arrival, KeptGame, Labeller, Run, Saved, Store, read_stored, worker_of,
};
pub use error::Error;
pub use export::write_samples;
pub use metrics::{
    Diagnostics, Losses, Metrics, SelfPlayMetrics, StageSeconds, Verdict, WorkerMetrics,
};
pub use migrate::decode as decode_stored;
pub use progress::{Generation, Ledger, Producer, Progress};
pub use sample::Sample;
