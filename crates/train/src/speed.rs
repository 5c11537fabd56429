//! Measuring the throughput of each stage of training and play.

use std::collections::HashSet;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use lasca_learn::{Batch, Device, Learner, Model, StepSettings, Target};
use lasca_net::{Inference, Kernel, Shape, Weights};
use lasca_rules::{Game, MoveList, Position, Rules};
use lasca_run::{Config, Generation, Producer};
use lasca_search::{
    AlphaBeta, AlphaBetaSettings, Engine, Evaluator, Limits, Memoised, Seed, Stop, TreeEngine,
    TreeKind, TreeSettings, Value,
};
use rand::seq::IndexedRandom;
use rayon::ThreadPoolBuilder;
use serde::Serialize;

use crate::driver::Candidate;
use crate::selfplay;

const POSITIONS: usize = 8192;
const LEARNER_BATCH: usize = 4096;
/// The policy learns from one position in so many, as in a default run.
const POSITIONS_PER_POLICY: usize = 20;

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
}

impl Speeds {
    /// Measures each stage on the CPU for about so much `time`.
    pub fn measure(weights: &Weights, rules: Rules, time: Duration) -> Result<Speeds> {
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
        })
    }
}

/// Repeats `work`, which gets the round's number and returns how much it did, for at least `time`.
fn per_second(time: Duration, mut work: impl FnMut(usize) -> u64) -> f64 {
    let (started, mut done, mut round) = (Instant::now(), 0, 0);
    while round == 0 || started.elapsed() < time {
        done += work(round);
        round += 1;
    }
    done as f64 / started.elapsed().as_secs_f64()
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

/// Units of work a second on one thread and on two; `work` is told how many to do. The two take
/// turns at the same work, so that a change in the machine's speed touches both.
fn on_one_thread_and_two(time: Duration, mut work: impl FnMut(u64) + Send) -> Result<[f64; 2]> {
    let pools = [
        ThreadPoolBuilder::new().num_threads(1).build()?,
        ThreadPoolBuilder::new().num_threads(2).build()?,
    ];
    let (mut spent, mut done, mut round) = ([Duration::ZERO; 2], 0, 8);
    while done == 0 || spent[0] + spent[1] < time {
        for (pool, spent) in pools.iter().zip(&mut spent) {
            let started = Instant::now();
            pool.install(|| work(round));
            *spent += started.elapsed();
        }
        done += round;
        // A thread idles at the end of each round, so rounds grow as far as the time allows.
        if spent[0] + spent[1] < time / 4 {
            round *= 2;
        }
    }
    Ok(spent.map(|spent| done as f64 / spent.as_secs_f64()))
}

/// Positions with a choice of moves, from random games.
fn distinct_positions(rules: Rules) -> Vec<(Position, MoveList)> {
    let (mut rng, mut seen, mut positions) = (Seed(1).rng(), HashSet::new(), Vec::new());
    while positions.len() < POSITIONS {
        let mut game = Game::new(Rules { draw_plies: 60, ..rules }, Position::start());
        while let Some(&played) = game.legal_moves().choose(&mut rng) {
            if game.legal_moves().len() > 1 && seen.insert(game.position().key()) {
                positions.push((*game.position(), game.legal_moves()));
            }
            game.play(played);
        }
    }
    positions.truncate(POSITIONS);
    positions
}

fn batches(
    rules: Rules,
    shape: Shape,
    positions: &[(Position, MoveList)],
    size: usize,
) -> Vec<Batch> {
    let batch = |chunk: &[(Position, MoveList)]| {
        let mut batch = Batch::new(rules, shape);
        for (index, (position, moves)) in chunk.iter().enumerate() {
            let moves = if index % POSITIONS_PER_POLICY == 0 { &moves[..] } else { &[] };
            let policy = vec![1.0 / moves.len() as f32; moves.len()];
            batch.push(position, Target { value: Value::DRAW, moves, policy: &policy });
        }
        batch
    };
    positions.chunks(size).map(batch).collect()
}
