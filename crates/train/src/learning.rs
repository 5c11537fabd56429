use std::mem;

use lasca_learn::{Batch, Failure, Learner, StepSettings};
use lasca_run::config::LearnerConfig;
use lasca_run::{Config, Generation, Losses};
use lasca_search::{Rng, Seed, Stop};
use rand::RngExt;
use rayon::Scope;

use crate::error::Halt;
use crate::window::Window;

/// The positions on which each loss is measured.
const MEASURED_POSITIONS: usize = 2048;
/// Over a longer span, each step's share of the average would be lost in `f32` rounding.
const MAX_AVERAGE_STEPS: f64 = 100_000.0;
/// Weights that have been trained get their rate gradually over so many steps, while the optimiser
/// learns the size of their gradients.
const WARM_UP_STEPS: f64 = 500.0;
/// About how many samples a game gives, for turning `learner.prior_games` into steps.
const SAMPLES_PER_GAME: f64 = 50.0;

/// The learner's figures after a generation's steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LearnerMetrics {
    pub training: Option<Losses>,
    pub held_out: Option<Losses>,
    pub learning_rate: f64,
    pub gradient_norm: Option<f32>,
}

/// Takes one generation's steps, in proportion to the newest games.
pub(crate) fn learn(
    learner: &mut Learner,
    window: &Window,
    config: &Config,
    generation: Generation,
    stop: &Stop,
) -> Result<(), Halt> {
    let mut rng = config.seed.for_purpose("learner").nth(generation.0.into()).rng();
    let config = &config.learner;
    let steps =
        (window.fresh_positions() as f64 * config.reuse / config.batch as f64).ceil() as u64;
    let mut seeds = (0..steps).map(|_| Seed(rng.random()));
    let Some(first) = seeds.next() else { return Ok(()) };
    let (mut parts, mut next) = (Vec::new(), Vec::new());
    rayon::scope(|tasks| draw_parts(tasks, window, config.batch, first, &mut parts));
    for seed in seeds.map(Some).chain([None]) {
        Halt::if_requested(stop)?;
        let (settings, drawn) = (step_settings(config, learner.steps()), &mut next);
        // The next batch's tasks fill the step's gaps, and the step never waits for them.
        rayon::scope(|tasks| {
            learner.step_while(&parts, settings, move || {
                if let Some(seed) = seed {
                    draw_parts(tasks, window, config.batch, seed, drawn);
                }
            });
        });
        mem::swap(&mut parts, &mut next);
    }
    Ok(())
}

/// Measures the learner on the window, in batches no larger than a step's, which the device is known
/// to have room for.
pub(crate) fn measure(
    learner: &Learner,
    window: &Window,
    config: &Config,
) -> Result<LearnerMetrics, Failure> {
    let mut rng = config.seed.for_purpose("measuring").nth(learner.steps()).rng();
    let settings = step_settings(&config.learner, learner.steps());
    let size = config.learner.batch.min(Learner::PART);
    let parts = [window.training_batch(size, &mut rng)];
    let gradient_norm = (!parts[0].is_empty()).then(|| learner.gradient_norm(&parts, settings));
    let mut losses = |draw: fn(&Window, usize, &mut Rng) -> Batch| {
        let batches = (0..MEASURED_POSITIONS.div_ceil(size)).map(|_| draw(window, size, &mut rng));
        let losses = batches.filter(|batch| !batch.is_empty()).map(|batch| learner.losses(&batch));
        losses.collect::<Result<Vec<_>, Failure>>().map(|losses| mean(&losses))
    };
    Ok(LearnerMetrics {
        training: losses(Window::training_batch)?,
        held_out: losses(Window::held_out_batch)?,
        learning_rate: settings.learning_rate,
        gradient_norm: gradient_norm.transpose()?,
    })
}

/// The mean of several, unless there are none. It passes over policy losses that were not measured.
fn mean(all: &[lasca_learn::Losses]) -> Option<Losses> {
    let mean = |parts: Vec<f32>| parts.iter().sum::<f32>() / parts.len() as f32;
    (!all.is_empty()).then(|| Losses {
        value: mean(all.iter().map(|one| one.value).collect()),
        policy: mean(all.iter().map(|one| one.policy).filter(|loss| !loss.is_nan()).collect()),
    })
}

/// Adds a task for each part of a training batch. Each has a seed of its own, so any thread can draw it.
fn draw_parts<'a>(
    tasks: &Scope<'a>,
    window: &'a Window,
    size: usize,
    seed: Seed,
    parts: &'a mut Vec<Batch>,
) {
    parts.resize_with(size.div_ceil(Learner::PART), || window.empty_batch());
    for (start, part) in (0..size).step_by(Learner::PART).zip(parts) {
        let (count, mut rng) = (Learner::PART.min(size - start), seed.nth(start as u64).rng());
        tasks.spawn(move |_| *part = window.training_batch(count, &mut rng));
    }
}

/// Neither schedule knows when the run will end, so it is good whenever it is stopped.
fn step_settings(config: &LearnerConfig, steps: u64) -> StepSettings {
    let prior_steps =
        config.prior_games as f64 * SAMPLES_PER_GAME * config.reuse / config.batch as f64;
    let warmth =
        if prior_steps > 0.0 { ((steps + 1) as f64 / WARM_UP_STEPS).min(1.0) } else { 1.0 };
    let age = prior_steps + steps as f64;
    StepSettings {
        learning_rate: warmth * config.learning_rate
            / (1.0 + age / config.decay_steps as f64).sqrt(),
        weight_decay: config.weight_decay as f32,
        // The loss is a mean over the positions that have a policy, and each should weigh the same however few do.
        policy_weight: (config.policy_weight * config.policy_share) as f32,
        average_steps: (age * config.averaging).min(MAX_AVERAGE_STEPS) as f32,
    }
}

#[cfg(test)]
mod tests {
    use lasca_learn::Device;
    use lasca_net::Weights;

    use super::*;
    use crate::window::tests::samples_under;

    #[test]
    fn the_steps_use_each_new_position_so_many_times_and_lower_the_loss() {
        let config = crate::test_config(&["learner.batch=300", "learner.reuse=9"]);
        let window = Window::new(&config, Generation(0), vec![samples_under(&config, 0..50)]);
        let mut parts = Vec::new();
        rayon::scope(|tasks| draw_parts(tasks, &window, Learner::PART + 44, Seed(1), &mut parts));
        assert_eq!(Vec::from_iter(parts.iter().map(Batch::len)), [Learner::PART, 44]);

        let weights = Weights::random(config.shape(), Seed(1));
        let mut learner = Learner::new(&weights, &Device::default());
        let before = learner.losses(&parts[0]).unwrap().value;
        learn(&mut learner, &window, &config, Generation(1), &Stop::default()).unwrap();
        let metrics = measure(&learner, &window, &config).unwrap();
        assert_eq!(learner.steps() as usize, (9 * window.fresh_positions()).div_ceil(300));
        assert!(metrics.training.unwrap().value < before - 0.01);
        assert!(metrics.held_out.is_some() && metrics.gradient_norm > Some(0.0));
    }

    #[test]
    fn the_rate_falls_with_the_root_of_the_steps_and_the_average_spans_a_share_of_them() {
        let settings =
            ["learner.learning_rate=0.008", "learner.decay_steps=100", "learner.averaging=0.1"];
        let config = crate::test_config(&settings).learner;
        let at = [0, 300, 1500].map(|steps| step_settings(&config, steps));
        assert_eq!(at.map(|settings| settings.learning_rate), [0.008, 0.004, 0.002]);
        assert_eq!(at.map(|settings| settings.average_steps), [0.0, 30.0, 150.0]);
        assert_eq!(step_settings(&config, 1 << 40).average_steps, 100_000.0);
    }

    #[test]
    fn trained_weights_go_on_from_their_age_after_a_warm_up() {
        let settings = ["learner.batch=100", "learner.reuse=2", "learner.prior_games=7000"];
        let (aged, new) =
            (crate::test_config(&settings).learner, crate::test_config(&settings[..2]).learner);
        assert_eq!(step_settings(&aged, 500), step_settings(&new, 7500));
        let [warming, full] = [step_settings(&aged, 49), step_settings(&new, 7049)];
        assert!((warming.learning_rate / full.learning_rate - 0.1).abs() < 1e-9);
    }
}
