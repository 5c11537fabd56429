//! Self-play, the replay window, the gate and sweeps of the Lasca trainer.
//!
//! A [`Trainer`] advances a [run](lasca_run::Run) one generation at a time. It never prints: each
//! generation returns its metrics. Any number of [`Worker`]s in other processes can play games for it.

mod diagnostics;
mod driver;
mod error;
mod gate;
mod intake;
mod ladder;
mod learning;
mod schedule;
mod selfplay;
mod speed;
pub mod sweep;
mod teacher;
mod trainer;
mod window;
mod worker;

pub use error::Error;
pub use ladder::RATED_NODES;
pub use speed::{DeviceSpeeds, FeedSpeeds, Speeds};
pub use trainer::{Closing, Notice, Setup, Trainer};
pub use worker::Worker;

/// The `smoke` preset without its ramp, and with some keys set.
#[cfg(test)]
fn test_config(sets: &[&str]) -> lasca_run::Config {
    let mut overrides = lasca_run::Overrides::default();
    overrides.add_file("smoke", include_str!("../../../configs/smoke.toml")).unwrap();
    ["learner.ramp_generations=0"]
        .iter()
        .chain(sets)
        .for_each(|set| overrides.add_assignment(set).unwrap());
    lasca_run::Config::default().with(&overrides).unwrap()
}
