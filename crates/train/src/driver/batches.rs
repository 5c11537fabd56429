//! Playing hundreds of games at once, with their leaves evaluated in batches.
//!
//! The games are divided into a few batches, which take turns. In its turn, a batch's parts are shared
//! among the pool's threads: each takes its answers, searches on, and encodes its next leaves. Then
//! the batch goes to the device, which works on it during the turns of the others.
//!
//! Which games share a batch does not depend on the number of threads, or on timing.

use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use lasca_learn::{Answers, Device, Failure, Leaves};
use lasca_run::Config;
use lasca_search::{Stop, TreeKind};
use rayon::Scope;
use rayon::prelude::*;

use super::{Batched, Cost, PausableGame};
use crate::error::Halt;

/// The batches that take turns. A CPU evaluates with the threads that search, so it needs only one.
pub(super) fn in_flight(device: &Device) -> usize {
    device.feeders().map_or(1, |_| Device::BATCHES_IN_FLIGHT)
}

/// The games of one part. They give up to a hundred leaves, which on a CPU is a pass that fits the cache.
fn games_a_part(config: &Config) -> usize {
    match config.search.kind {
        TreeKind::BestFirst => 16,
        TreeKind::Puct => 64,
    }
}

/// For one candidate, the answers to each part of a batch.
type Reply = Result<Vec<Answers>, Failure>;

struct Batch<P: PausableGame> {
    parts: Vec<Part<P>>,
    /// One for each candidate, once the batch has been sent.
    replies: Vec<Receiver<Reply>>,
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
    start: impl Fn(usize) -> P,
    stop: &Stop,
) -> Result<(Vec<P::Output>, Cost), Halt> {
    let (started, device, mut cost) = (Instant::now(), &candidates[0].device, Cost::default());
    let mut batches = Vec::from_iter((0..in_flight(device)).map(|_| Batch::new(config)));
    let mut unstarted = (0..count).map(|index| Waiting { index, game: start(index), asked: None });
    let mut take_turns = |feeders: Option<&Scope<'_>>| {
        while unstarted.len() > 0 || batches.iter().any(|batch| batch.games() > 0) {
            for batch in &mut batches {
                Halt::if_requested(stop)?;
                batch.receive()?;
                batch.refill(&mut unstarted);
                if batch.games() > 0 {
                    let leaves = batch.search(config, candidates.len());
                    batch.send(leaves, candidates, feeders);
                    cost.batched += batch.games() as u64;
                    cost.batch_room += config.selfplay.batch as u64;
                }
            }
        }
        Ok::<(), Halt>(())
    };
    match device.feeders() {
        Some(feeders) => feeders.in_place_scope(|scope| take_turns(Some(scope))),
        None => take_turns(None),
    }?;
    let parts = batches.into_iter().flat_map(|batch| batch.parts);
    let mut finished = Vec::from_iter(parts.flat_map(|part| part.finished));
    finished.sort_by_key(|&(index, _)| index);
    cost.time = started.elapsed();
    Ok((finished.into_iter().map(|(_, output)| output).collect(), cost))
}

impl<P: PausableGame> Batch<P> {
    fn new(config: &Config) -> Self {
        let (games, most) = (config.selfplay.batch, games_a_part(config));
        let part = |first: usize| Part {
            room: most.min(games - first),
            games: Vec::new(),
            answers: Vec::new(),
            finished: Vec::new(),
        };
        Self { parts: (0..games).step_by(most).map(part).collect(), replies: Vec::new() }
    }

    fn games(&self) -> usize {
        self.parts.iter().map(|part| part.games.len()).sum()
    }

    /// Waits for the answers to what was sent, and hands each part its own.
    fn receive(&mut self) -> Result<(), Failure> {
        for reply in self.replies.drain(..) {
            let answers =
                reply.recv().map_err(|_| Failure::Device("its thread ended".into()))??;
            self.parts.iter_mut().zip(answers).for_each(|(part, own)| part.answers.push(own));
        }
        Ok(())
    }

    fn refill(&mut self, unstarted: &mut impl Iterator<Item = Waiting<P>>) {
        for Part { room, games, .. } in &mut self.parts {
            games.extend(unstarted.by_ref().take(*room - games.len()));
        }
    }

    /// The next leaves, by candidate and then by part.
    fn search(&mut self, config: &Config, candidates: usize) -> Vec<Vec<Leaves>> {
        let parts = self.parts.par_iter_mut().with_max_len(1);
        let by_part: Vec<_> = parts.map(|part| part.search(config, candidates)).collect();
        let mut by_candidate = vec![Vec::new(); candidates];
        for part in by_part {
            by_candidate.iter_mut().zip(part).for_each(|(all, leaves)| all.push(leaves));
        }
        by_candidate
    }

    /// Hands the leaves to the device's `feeders`, or without any evaluates them at once.
    fn send(&mut self, leaves: Vec<Vec<Leaves>>, to: &[&Batched], feeders: Option<&Scope<'_>>) {
        for (parts, candidate) in leaves.into_iter().zip(to) {
            let ((sender, reply), evaluator) = (channel(), candidate.evaluator.clone());
            // After a stop, nobody waits for the reply.
            let evaluate = move || drop(sender.send(evaluator.answer(&parts)));
            match feeders {
                Some(feeders) => feeders.spawn(move |_| evaluate()),
                None => evaluate(),
            }
            self.replies.push(reply);
        }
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
