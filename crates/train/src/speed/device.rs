//! What a device does with one network.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use lasca_learn::{Agreement, Device, Learner, Model, StepSettings};
use lasca_net::Checkpoint;
use lasca_run::Config;
use serde::Serialize;

use super::feed::Load;
use super::positions::{batches, distinct_positions};

/// The positions on which the device is compared with the CPU.
const COMPARED: usize = 256;

/// A device's throughput, and how near its answers are to the CPU's.
#[derive(Debug, Serialize)]
pub struct DeviceSpeeds {
    /// The leaves that it evaluates for batched self-play.
    pub device_evaluations_per_second: f64,
    /// The share of that time in which it has a batch.
    pub device_busy_share: f64,
    /// The learner on it.
    pub device_training_positions_per_second: f64,
    /// The precision of a tower's products.
    pub precision: String,
    /// The gaps between its results and the CPU's.
    #[serde(flatten)]
    pub agreement: Agreement,
}

impl DeviceSpeeds {
    /// Measures each rate for about so much `time`, on the current `rayon` pool, in batches of the
    /// sizes that the network was trained with. Each is first run unmeasured, in which a GPU compiles
    /// and tunes its kernels.
    pub fn measure(
        Checkpoint { weights, rules, origin }: &Checkpoint,
        device: &Device,
        time: Duration,
    ) -> Result<Self> {
        let config = Config::from_toml("a checkpoint", &origin.config).unwrap_or_default();
        let (positions, shape) = (distinct_positions(*rules), weights.shape());
        let compared = batches(*rules, shape, &positions[..COMPARED], COMPARED);
        let agreement = Agreement::measure(weights, device, &compared[0])?;

        let model = Arc::new(Model::new(weights, device));
        let play =
            || Load::of_self_play(weights, model.clone(), device, config.selfplay.batch, time);
        let load = play().and_then(|_| play())?;

        let step = Vec::from_iter(positions.iter().cycle().take(config.learner.batch).cloned());
        let parts = batches(*rules, shape, &step, Learner::PART);
        let mut learner = Learner::new(weights, device);
        let mut train = || {
            let (started, first) = (Instant::now(), learner.steps());
            while learner.steps() == first || started.elapsed() < time {
                learner.step(&parts, StepSettings::default());
            }
            // A GPU works in the background, and reading a loss waits for it.
            learner.losses(&compared[0])?;
            anyhow::Ok((learner.steps() - first) as f64 / started.elapsed().as_secs_f64())
        };
        let steps = train().and_then(|_| train())?;
        Ok(Self {
            device_evaluations_per_second: load.rate,
            device_busy_share: load.busy_share,
            device_training_positions_per_second: steps * step.len() as f64,
            precision: device.precision().to_string(),
            agreement,
        })
    }
}
