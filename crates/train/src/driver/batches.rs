//! Playing hundreds of games at once, with their leaves evaluated in batches.
//!
//! A batch goes round a loop. The pool's threads share its parts: each takes its answers, searches on,
//! and encodes its next leaves. Then the device answers them. A GPU has a few batches, each driven by
//! one of its feeders, so that it works on some while the pool searches another.
//!
//! On a CPU there is one batch, and its games depend on neither timing nor the number of threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::time::Instant;

use lasca_learn::{Answers, Device, Leaves};
use lasca_run::Config;
use lasca_search::{Stop, TreeKind};
use rayon::prelude::*;

use super::{Batched, Cost, PausableGame};
use crate::error::Halt;

/// The batches that a device has at a time.
pub(super) fn in_flight(device: &Device) -> usize {
    device.feeders().map_or(1, rayon::ThreadPool::current_num_threads)
}

/// The games of one part. They give up to a hundred leaves, which on a CPU is a pass that fits the cache.
fn games_a_part(config: &Config) -> usize {
    match config.search.kind {
        TreeKind::BestFirst => 16,
        TreeKind::Puct => 64,
    }
}

struct Batch<P: PausableGame> {
    parts: Vec<Part<P>>,
    /// What the last search is waiting on, by candidate and then by part.
    leaves: Vec<Vec<Leaves>>,
    cost: Cost,
}

/// The games that one thread takes at a time.
struct Part<P: PausableGame> {
    room: usize,
    games: Vec<Waiting<P>>,
    /// By candidate.
    answers: Vec<Answers>,
    finished: Vec<(usize, P::Output)>,
}

/// A game in progress, and the candidate that it has asked.
struct Waiting<P> {
    index: usize,
    game: P,
    asked: Option<usize>,
}

/// Plays `count` games on the current `rayon` pool, and returns them in order.
pub(super) fn play<P: PausableGame>(
    config: &Config,
    candidates: &[&Batched],
    count: usize,
    start: impl Fn(usize) -> P + Sync,
    stop: &Stop,
) -> Result<(Vec<P::Output>, Cost), Halt> {
    let (started, unstarted) = (Instant::now(), Mutex::new(0..count));
    let drive = |search: &dyn Fn(Batch<P>) -> Batch<P>| {
        let mut batch = Batch::new(config, candidates.len());
        while batch.refill(&unstarted, &start) {
            Halt::if_requested(stop)?;
            batch = search(batch);
            for (leaves, candidate) in batch.leaves.iter().zip(candidates) {
                let answers = batch.parts.iter_mut().zip(candidate.evaluator.answer(leaves)?);
                answers.for_each(|(part, own)| part.answers.push(own));
            }
        }
        Ok::<_, Halt>(batch)
    };
    let batches = match candidates[0].device.feeders() {
        None => vec![drive(&|batch| batch.searched(config))],
        Some(feeders) => rayon::scope(|pool| {
            let search_on_pool = |batch: Batch<P>| {
                let (sender, searched) = channel();
                pool.spawn(move |_| drop(sender.send(batch.searched(config))));
                searched.recv().expect("a search does not panic")
            };
            feeders.broadcast(|_| drive(&search_on_pool))
        }),
    };
    let (mut finished, mut cost) = (Vec::new(), Cost::default());
    for batch in batches {
        let Batch { parts, cost: own, .. } = batch?;
        finished.extend(parts.into_iter().flat_map(|part| part.finished));
        cost.batched += own.batched;
        cost.batch_room += own.batch_room;
    }
    finished.sort_by_key(|&(index, _)| index);
    cost.time = started.elapsed();
    Ok((finished.into_iter().map(|(_, output)| output).collect(), cost))
}

impl<P: PausableGame> Batch<P> {
    fn new(config: &Config, candidates: usize) -> Self {
        let (games, most) = (config.selfplay.batch, games_a_part(config));
        let part = |first: usize| Part {
            room: most.min(games - first),
            games: Vec::new(),
            answers: Vec::new(),
            finished: Vec::new(),
        };
        Self {
            parts: (0..games).step_by(most).map(part).collect(),
            leaves: vec![Vec::new(); candidates],
            cost: Cost::default(),
        }
    }

    /// Starts games in the places that are free, and says whether it has any game.
    fn refill(&mut self, unstarted: &Mutex<Range<usize>>, start: impl Fn(usize) -> P) -> bool {
        let mut unstarted = unstarted.lock().expect("no holder panics");
        for Part { room, games, .. } in &mut self.parts {
            let indices = unstarted.by_ref().take(*room - games.len());
            games.extend(indices.map(|index| Waiting { index, game: start(index), asked: None }));
        }
        self.parts.iter().any(|part| !part.games.is_empty())
    }

    /// Plays every game on to its next leaves, on the current `rayon` pool.
    fn searched(mut self, config: &Config) -> Self {
        let (candidates, parts) = (self.leaves.len(), self.parts.par_iter_mut().with_max_len(1));
        let by_part: Vec<_> = parts.map(|part| part.search(config, candidates)).collect();
        self.leaves.iter_mut().for_each(Vec::clear);
        for part in by_part {
            self.leaves.iter_mut().zip(part).for_each(|(all, leaves)| all.push(leaves));
        }
        self.cost.batched += self.parts.iter().map(|part| part.games.len() as u64).sum::<u64>();
        self.cost.batch_room += config.selfplay.batch as u64;
        self
    }
}

impl<P: PausableGame> Part<P> {
    /// Gives each game its answers, plays it on, and returns the next leaves for each candidate.
    fn search(&mut self, config: &Config, candidates: usize) -> Vec<Leaves> {
        let mut leaves = vec![Leaves::new(config.rules(), config.shape()); candidates];
        for Waiting { game, asked, .. } in &mut self.games {
            if let Some(candidate) = *asked {
                game.tree().expand(|leaf, logits| self.answers[candidate].take(leaf, logits));
            }
            *asked = game.advance();
            if let Some(candidate) = *asked {
                game.tree().leaves().for_each(|leaf| leaves[candidate].push(leaf));
            }
        }
        self.answers.clear();
        let over = self.games.extract_if(.., |waiting| waiting.asked.is_none());
        self.finished.extend(over.map(|waiting| (waiting.index, waiting.game.finish())));
        leaves
    }
}
