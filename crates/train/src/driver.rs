//! Driving games by tree search: one at a time on each thread, or hundreds at once in batches.

use std::time::{Duration, Instant};

use lasca_learn::{Device, Failure, Model};
use lasca_net::{Inference, Network, Weights};
use lasca_run::{Config, Generation};
use lasca_search::{Evaluator, Memoised, Stop, Tree};
use rayon::prelude::*;

use crate::error::Halt;

/// A generation's network, ready to evaluate leaves in the way that suits its family.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub generation: Generation,
    pub network: Network,
    /// A tower is too slow to ask about one leaf at a time.
    batched: Option<Model>,
}

impl Candidate {
    pub(crate) fn new(
        generation: Generation,
        weights: &Weights,
        device: &Device,
    ) -> Result<Self, Failure> {
        Ok(Self {
            generation,
            network: Network::new(weights)?,
            batched: weights.shape().family().needs_batches().then(|| Model::new(weights, device)),
        })
    }

    pub(crate) fn is_batched(&self) -> bool {
        self.batched.is_some()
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
        Some(models) => in_batches(config, &models, count, start, stop),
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

/// A game in progress, and the candidate that it is waiting for.
struct Flight<P> {
    index: usize,
    game: P,
    asks: Option<usize>,
}

fn in_batches<P: PausableGame>(
    config: &Config,
    models: &[&Model],
    count: usize,
    start: impl Fn(usize) -> P,
    stop: &Stop,
) -> Result<(Vec<P::Output>, Cost), Halt> {
    let (started, mut cost, room) = (Instant::now(), Cost::default(), config.selfplay.batch);
    let mut waiting = (0..count).map(|index| Flight { index, game: start(index), asks: None });
    let (mut flying, mut landed) = (Vec::<Flight<P>>::new(), Vec::with_capacity(count));
    while landed.len() < count {
        Halt::if_requested(stop)?;
        flying.extend(waiting.by_ref().take(room - flying.len()));
        flying
            .par_iter_mut()
            .with_min_len(32)
            .for_each(|flight| flight.asks = flight.game.advance());
        let over = flying.extract_if(.., |flight| flight.asks.is_none());
        landed.extend(over.map(|flight| (flight.index, flight.game.finish())));
        for (candidate, model) in models.iter().enumerate() {
            let asking = flying.iter_mut().filter(|flight| flight.asks == Some(candidate));
            let mut trees: Vec<&mut Tree> = asking.map(|flight| flight.game.tree()).collect();
            let passes = trees.par_chunks_mut(model.trees_a_pass());
            passes.try_for_each(|trees| model.expand(config.rules(), trees))?;
        }
        cost.batched += flying.len() as u64;
        cost.batch_room += room as u64;
    }
    landed.sort_by_key(|&(index, _)| index);
    cost.time = started.elapsed();
    Ok((landed.into_iter().map(|(_, output)| output).collect(), cost))
}
