//! Driving games by tree search: one at a time on each thread, or hundreds at once in batches.

mod batches;

use std::sync::Arc;
use std::time::{Duration, Instant};

use lasca_learn::{Answers, Device, Failure, Leaves, Model};
use lasca_net::{Inference, Network, Weights};
use lasca_run::{Config, Generation};
use lasca_search::{Evaluator, Memoised, Stop, Tree};
use rayon::prelude::*;

use crate::error::Halt;

/// What answers batches of leaves: a model, or a stand-in for timing and tests.
pub(crate) trait BatchEvaluator: std::fmt::Debug + Send + Sync {
    /// See [`Model::answer`].
    fn answer(&self, parts: &[Leaves]) -> Result<Vec<Answers>, Failure>;
}

impl BatchEvaluator for Model {
    fn answer(&self, parts: &[Leaves]) -> Result<Vec<Answers>, Failure> {
        Model::answer(self, parts)
    }
}

/// An evaluator of batches, and the device that it waits on.
#[derive(Clone, Debug)]
pub(crate) struct Batched {
    pub evaluator: Arc<dyn BatchEvaluator>,
    pub device: Device,
}

/// A generation's network, ready to evaluate leaves in the way that suits its family.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub generation: Generation,
    pub network: Network,
    /// A tower is too slow to ask about one leaf at a time.
    pub batched: Option<Batched>,
}

impl Candidate {
    pub(crate) fn new(
        generation: Generation,
        weights: &Weights,
        device: &Device,
    ) -> Result<Self, Failure> {
        let batched =
            || Batched { evaluator: Arc::new(Model::new(weights, device)), device: device.clone() };
        Ok(Self {
            generation,
            network: Network::new(weights)?,
            batched: weights.shape().family().needs_batches().then(batched),
        })
    }

    /// The games that it plays at once, if it plays in batches.
    pub(crate) fn games_in_flight(&self, config: &Config) -> Option<usize> {
        self.batched.as_ref().map(|it| config.selfplay.batch * batches::in_flight(&it.device))
    }
}

/// A game that pauses whenever it needs leaves evaluated.
pub(crate) trait PausableGame: Send {
    type Output: Send;

    /// Plays on as far as some leaves, and returns the index of the candidate to ask; or to the end.
    fn advance(&mut self) -> Option<usize>;

    /// The tree that is waiting on its leaves.
    fn tree(&mut self) -> &mut Tree;

    fn finish(self) -> Self::Output;
}

/// What playing some games took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// Summed over the threads, unless the leaves were batched.
    pub time: Duration,
    /// The trees that the batches served, and those that they had room for.
    batched: u64,
    batch_room: u64,
}

impl Cost {
    pub(crate) fn batch_fill(self) -> Option<f64> {
        (self.batch_room > 0).then(|| self.batched as f64 / self.batch_room as f64)
    }
}

/// Plays `count` games on the current `rayon` pool, and returns them in order.
pub(crate) fn play_all<P: PausableGame>(
    config: &Config,
    candidates: &[&Candidate],
    count: usize,
    start: impl Fn(usize) -> P + Sync,
    stop: &Stop,
) -> Result<(Vec<P::Output>, Cost), Halt> {
    match candidates.iter().map(|candidate| candidate.batched.as_ref()).collect::<Option<Vec<_>>>()
    {
        Some(batched) => batches::play(config, &batched, count, start, stop),
        None => one_by_one(config, candidates, count, start, stop),
    }
}

fn one_by_one<P: PausableGame>(
    config: &Config,
    candidates: &[&Candidate],
    count: usize,
    start: impl Fn(usize) -> P + Sync,
    stop: &Stop,
) -> Result<(Vec<P::Output>, Cost), Halt> {
    let inference = |candidate: &&Candidate| {
        Memoised::new(config.rules(), Inference::new(candidate.network.clone(), config.rules()))
    };
    let play = |inferences: &mut Vec<Memoised<Inference>>, index: usize| {
        let (started, mut game) = (Instant::now(), start(index));
        while let Some(asked) = game.advance() {
            Halt::if_requested(stop)?;
            let inference = &mut inferences[asked];
            game.tree()
                .expand(|leaf, logits| inference.evaluate(leaf.position, leaf.moves, logits));
        }
        Ok((game.finish(), started.elapsed()))
    };
    // Short runs of games let a thread that the learner frees take its share at once.
    let games = (0..count).into_par_iter().with_max_len(4);
    let played: Vec<_> = games
        .map_init(|| candidates.iter().map(inference).collect(), play)
        .collect::<Result<_, Halt>>()?;
    let total = Cost { time: played.iter().map(|(_, time)| time).sum(), ..Cost::default() };
    Ok((played.into_iter().map(|(output, _)| output).collect(), total))
}
