use std::cmp::Reverse;
use std::collections::BTreeMap;

use lasca_rules::{Colour, Game, Move, Outcome};

use crate::progress::Ledger;
use crate::shard::{Shard, StoredGame};
use crate::window::Samples;
use crate::{Config, SelfPlayMetrics, WorkerMetrics};

const OPENING_PLIES: usize = 6;
const OPENINGS_KEPT: usize = 5;

/// One generation's games, gathered a shard at a time from the trainer and the workers.
#[derive(Debug, Default)]
pub(crate) struct Harvest {
    pub samples: Samples,
    /// The run's ledger, with these games entered.
    pub ledger: Ledger,
    counts: SelfPlayMetrics,
    plies: usize,
    openings: BTreeMap<String, u64>,
    workers: Vec<WorkerMetrics>,
}

impl Harvest {
    pub(crate) fn new(ledger: Ledger) -> Self {
        Self { ledger, ..Self::default() }
    }

    pub(crate) fn games(&self) -> u64 {
        self.counts.games
    }

    /// `games` are the shard's, replayed.
    pub(crate) fn add(&mut self, config: &Config, shard: &Shard, games: &[Game]) {
        let count = games.len() as u64;
        self.samples.add(shard, games, config.learner.lookahead as f32);
        self.ledger.insert(shard.producer, shard.first_game.saturating_add(count));
        self.workers.extend(shard.stamp.map(|stamp| WorkerMetrics {
            worker: shard.producer,
            games: count,
            seconds: stamp.seconds.into(),
        }));
        self.counts.games += count;
        for (stored, game) in shard.games.iter().zip(games) {
            self.plies += stored.plies.len();
            match stored.outcome {
                Outcome::Win(Colour::White) => self.counts.white_wins += 1,
                Outcome::Win(Colour::Black) => self.counts.black_wins += 1,
                Outcome::Draw => self.counts.draws += 1,
            }
            if let Some(opening) = chosen_opening(stored, game) {
                *self.openings.entry(opening).or_default() += 1;
            }
        }
    }

    pub(crate) fn summary(&self, batch_fill: Option<f64>) -> SelfPlayMetrics {
        let mut openings = Vec::from_iter(self.openings.clone());
        openings.sort_by_key(|&(_, count)| Reverse(count));
        openings.truncate(OPENINGS_KEPT);
        let mean_plies = self.plies as f64 / self.games().max(1) as f64;
        SelfPlayMetrics { mean_plies, openings, batch_fill, ..self.counts }
    }

    pub(crate) fn workers(&self) -> Vec<WorkerMetrics> {
        WorkerMetrics::totals(self.workers.iter().copied())
    }
}

/// The first plies, or their mirror image if that sorts first, unless any of them was random.
fn chosen_opening(stored: &StoredGame, game: &Game) -> Option<String> {
    let (plies, moves) = (stored.plies.get(..OPENING_PLIES)?, &game.moves()[..OPENING_PLIES]);
    // Once the first ply is searched the random opening is over, and any other is forced.
    let is_chosen = plies[0].search.is_some()
        && plies
            .iter()
            .all(|ply| ply.search.as_ref().is_none_or(|search| search.chosen == ply.played));
    let text = |side: fn(Move) -> Move| {
        moves.iter().map(|&played| side(played).to_string()).collect::<Vec<_>>().join(" ")
    };
    is_chosen.then(|| text(|played| played).min(text(Move::mirrored)))
}
