//! The throughput of each stage of training and play, on the CPU.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use lasca_learn::{Batch, Device, Learner, Model, StepSettings};
use lasca_net::{Checkpoint, Inference, Kernel, Weights};
use lasca_rules::Position;
use lasca_run::{Config, Generation, Producer};
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Engine, Evaluator, Limits, Memoised, Stop, TreeEngine, TreeKind,
    TreeSettings,
};
use serde::Serialize;

use super::FeedSpeeds;
use super::positions::{POSITIONS, batches, distinct_positions};
use super::timing::{on_one_thread_and_two, per_second};
use crate::driver::Candidate;
use crate::selfplay;
use crate::trainer::serial_share;

const LEARNER_BATCH: usize = 4096;
/// The generation whose serial share is measured has so many games for each second that a stage is
/// timed. On 16 cores, a run's generations are larger than that after half a minute.
const GAMES_A_SECOND: f64 = 16_000.0;

/// The throughput of each stage. Every figure is for one thread unless it says otherwise.
#[derive(Debug, Serialize)]
pub struct Speeds {
    /// The instruction set of inference.
    pub kernel: &'static str,
    /// Move generation.
    pub perft_sequences_per_second: f64,
    /// Value and policy in integers, from an empty board.
    pub inference_positions_per_second: f64,
    /// The same in `burn`, at batch 1.
    pub burn_positions_per_second: f64,
    /// The ratio of those two.
    pub inference_speedup: f64,
    /// Alpha-beta on the network.
    pub alphabeta_nodes_per_second: f64,
    /// Best-first search's expansions.
    pub mcts_leaves_per_second: f64,
    /// The learner.
    pub learner_positions_per_second: f64,
    /// The same on two threads.
    pub learner_positions_per_second_two_threads: f64,
    /// The ratio of those two.
    pub learner_scaling: f64,
    /// Self-play, with the default settings.
    pub selfplay_games_per_second: f64,
    /// The same on two threads.
    pub selfplay_games_per_second_two_threads: f64,
    /// The ratio of those two.
    pub selfplay_scaling: f64,
    /// How fast a device can be fed.
    #[serde(flatten)]
    pub feed: FeedSpeeds,
    /// The share of a generation that only one thread can do, under the settings for 16 cores.
    pub serial_share: f64,
}

impl Speeds {
    /// Measures each stage on the CPU for about so much `time`. The serial share is always that of
    /// a run that goes on from the `usual` network, which has the default shape.
    pub fn measure(checkpoint: &Checkpoint, usual: &Checkpoint, time: Duration) -> Result<Speeds> {
        let (weights, rules) = (&checkpoint.weights, checkpoint.rules);
        let games = (GAMES_A_SECOND * time.as_secs_f64()).clamp(16.0, 80_000.0) as u64;
        let (candidate, positions) = (
            Candidate::new(Generation(0), weights, &Device::default())?,
            distinct_positions(rules),
        );
        let mut inference = Inference::new(candidate.network.clone(), rules);
        let mut logits =
            vec![0.0; positions.iter().map(|(_, moves)| moves.len()).max().unwrap_or(0)];
        let fast = per_second(time, |_| {
            for (position, moves) in &positions {
                inference.forget();
                black_box(inference.evaluate(position, moves, &mut logits[..moves.len()]));
            }
            POSITIONS as u64
        });
        let (model, singles) = (
            Model::new(weights, &Device::default()),
            batches(rules, weights.shape(), &positions, 1),
        );
        let dense = per_second(time, |round| {
            black_box(model.forward(singles[round % POSITIONS].inputs()));
            1
        });
        let searching = |mut engine: Box<dyn Engine>| {
            per_second(time, |round| {
                engine
                    .think(&positions[round % POSITIONS].0, &Limits::nodes(20_000), &mut |_| {})
                    .nodes
            })
        };
        let learner = learner_rates(
            weights,
            &batches(rules, weights.shape(), &positions, Learner::PART),
            2 * time,
        )?;
        let [one, two] = on_one_thread_and_two(4 * time, |games| {
            let played = selfplay::play(
                &Config::default(),
                &candidate,
                Producer::TRAINER,
                0..games,
                &Stop::default(),
            );
            played.expect("nothing stops it, and a CPU does not fail");
        })?;
        Ok(Speeds {
            kernel: Kernel::detect().name(),
            perft_sequences_per_second: per_second(time, |_| {
                black_box(Position::start()).perft(rules.variant, 12)
            }),
            inference_positions_per_second: fast,
            burn_positions_per_second: dense,
            inference_speedup: fast / dense,
            alphabeta_nodes_per_second: searching(Box::new(AlphaBeta::new(
                rules,
                inference.clone(),
                AlphaBetaSettings::default(),
            ))),
            mcts_leaves_per_second: searching(Box::new(TreeEngine::new(
                rules,
                Memoised::new(rules, inference),
                TreeSettings::new(TreeKind::BestFirst),
            ))),
            learner_positions_per_second: learner[0],
            learner_positions_per_second_two_threads: learner[1],
            learner_scaling: learner[1] / learner[0],
            selfplay_games_per_second: one,
            selfplay_games_per_second_two_threads: two,
            selfplay_scaling: two / one,
            feed: FeedSpeeds::measure(time)?,
            serial_share: serial_share(usual, games)?,
        })
    }
}

/// Positions a second on one thread and on two.
fn learner_rates(weights: &Weights, parts: &[Batch], time: Duration) -> Result<[f64; 2]> {
    let mut learner = Learner::new(weights, &Device::default());
    let steps = on_one_thread_and_two(time, |steps| {
        for batch in parts.chunks(LEARNER_BATCH / Learner::PART).cycle().take(steps as usize) {
            learner.step(batch, StepSettings::default());
        }
    })?;
    Ok(steps.map(|steps| steps * LEARNER_BATCH as f64))
}
