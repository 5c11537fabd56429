use lasca_learn::{Batch, Failure, Learner, Losses, StepSettings};
use lasca_search::{Rng, Stop};

use crate::config::LearnerConfig;
use crate::error::Halt;
use crate::window::Window;
use crate::{Config, Generation};

/// The positions on which each loss is measured.
const MEASURED_POSITIONS: usize = 4096;
/// Over a longer span, each step's share of the average would be lost in `f32` rounding.
const MAX_AVERAGE_STEPS: f64 = 100_000.0;

/// The losses after a generation's learning.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lesson {
    pub training: Option<Losses>,
    pub held_out: Option<Losses>,
}

/// Takes one generation's steps, in proportion to the newest games.
pub(crate) fn learn(
    learner: &mut Learner,
    window: &Window,
    config: &Config,
    generation: Generation,
    stop: &Stop,
) -> Result<Lesson, Halt> {
    let mut rng = config.seed.for_purpose("learner").nth(generation.0.into()).rng();
    let config = &config.learner;
    let steps =
        (window.fresh_positions() as f64 * config.reuse / config.batch as f64).ceil() as u64;
    for _ in 0..steps {
        Halt::if_requested(stop)?;
        learner.step(
            &window.training_batch(config.batch, &mut rng),
            step_settings(config, learner.steps()),
        );
    }
    // In batches of a step's size, which the device is known to have room for.
    let mut measure = |draw: fn(&Window, usize, &mut Rng) -> Batch| {
        let batches = (0..MEASURED_POSITIONS.div_ceil(config.batch))
            .map(|_| draw(window, config.batch, &mut rng));
        let losses = batches.filter(|batch| !batch.is_empty()).map(|batch| learner.losses(&batch));
        losses.collect::<Result<Vec<_>, Failure>>().map(|losses| Losses::mean(&losses))
    };
    Ok(Lesson {
        training: measure(Window::training_batch)?,
        held_out: measure(Window::held_out_batch)?,
    })
}

/// Neither schedule knows when the run will end, so it is good whenever it is stopped.
fn step_settings(config: &LearnerConfig, steps: u64) -> StepSettings {
    let mut settings = StepSettings::default();
    settings.learning_rate =
        config.learning_rate / (1.0 + steps as f64 / config.decay_steps as f64).sqrt();
    settings.weight_decay = config.weight_decay as f32;
    settings.policy_weight = config.policy_weight as f32;
    settings.average_steps = (steps as f64 * config.averaging).min(MAX_AVERAGE_STEPS) as f32;
    settings
}
