//! Taking in a generation's games: their samples, and what the metrics say about them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use lasca_rules::{Move, Outcome};
use lasca_run::replay::{Ply, Replay};
use lasca_run::shard::Shard;
use lasca_run::{Config, Ledger, SelfPlayMetrics, WorkerMetrics};
use lasca_store::FormatError;

use crate::window::Samples;

const OPENING_PLIES: usize = 6;
const OPENINGS_KEPT: usize = 5;
/// A position whose search value is beyond this counts as decided.
const DECIDED: f32 = 0.8;

/// One generation's games, gathered a shard at a time from the trainer and the workers.
#[derive(Debug, Default)]
pub(crate) struct Intake {
    pub digest: Digest,
    /// The run's ledger, with these games entered.
    pub ledger: Ledger,
    workers: Vec<WorkerMetrics>,
}

/// All that training takes from some games.
#[derive(Debug, Default)]
pub(crate) struct Digest {
    pub samples: Samples,
    counts: Counts,
}

impl Digest {
    /// Replays a shard, which must follow the rules.
    pub(crate) fn of(config: &Config, shard: &Shard) -> Result<Self, FormatError> {
        let parts = shard.replay(|part: &mut Self, game| {
            part.samples.add_game(game, config);
            part.counts.add(game, config.selfplay.resign as f32);
        })?;
        let mut whole = Self::default();
        whole.samples.reserve_for(parts.iter().map(|part| &part.samples));
        parts.into_iter().for_each(|part| whole.append(part));
        Ok(whole)
    }

    fn append(&mut self, other: Self) {
        self.samples.append(other.samples);
        self.counts.append(other.counts);
    }
}

/// What the metrics say about some games.
#[derive(Debug, Default)]
struct Counts {
    /// White's wins, Black's wins and draws.
    outcomes: [u64; 3],
    plies: usize,
    searches: usize,
    decided: usize,
    /// The keys of the positions at which search began.
    starts: Vec<u64>,
    /// For each game that was played on past the point of resigning: whether that would have erred.
    resignations: Vec<bool>,
    openings: Vec<String>,
}

impl Intake {
    pub(crate) fn new(ledger: Ledger) -> Self {
        Self { ledger, ..Self::default() }
    }

    pub(crate) fn games(&self) -> u64 {
        self.digest.counts.outcomes.iter().sum()
    }

    /// `digest` is the shard's.
    pub(crate) fn add(&mut self, shard: &Shard, digest: Digest) {
        let count = shard.games.len() as u64;
        self.digest.append(digest);
        self.ledger.insert(shard.producer, shard.first_game.saturating_add(count));
        self.workers.extend(shard.stamp.map(|stamp| WorkerMetrics {
            worker: shard.producer,
            games: count,
            seconds: stamp.seconds.into(),
        }));
    }

    pub(crate) fn summary(&self, config: &Config, batch_fill: Option<f64>) -> SelfPlayMetrics {
        let Counts { outcomes: [white_wins, black_wins, draws], plies, searches, decided, .. } =
            self.digest.counts;
        let Counts { starts, resignations, openings, .. } = &self.digest.counts;
        let mut favourites = BTreeMap::<String, u64>::new();
        openings.iter().for_each(|opening| *favourites.entry(opening.clone()).or_default() += 1);
        let mut openings = Vec::from_iter(favourites);
        openings.sort_by_key(|&(_, count)| Reverse(count));
        openings.truncate(OPENINGS_KEPT);
        let share = |part: usize, whole: usize| (whole > 0).then(|| part as f64 / whole as f64);
        let errors = resignations.iter().filter(|&&is_false| is_false).count();
        SelfPlayMetrics {
            games: self.games(),
            white_wins,
            black_wins,
            draws,
            mean_plies: plies as f64 / self.games().max(1) as f64,
            openings,
            batch_fill,
            samples: Some(self.digest.samples.positions()),
            simulations: Some(config.selfplay.simulations),
            label_nodes: None,
            decided_share: share(decided, searches),
            distinct_starts: Some(HashSet::<&u64>::from_iter(starts).len() as u64),
            false_resignations: share(errors, resignations.len()),
        }
    }

    pub(crate) fn workers(&self) -> Vec<WorkerMetrics> {
        WorkerMetrics::totals(self.workers.iter().copied())
    }
}

impl Counts {
    fn add(&mut self, game: &Replay<'_>, resign: f32) {
        self.outcomes[match game.outcome {
            Outcome::Win(winner) => winner.index(),
            Outcome::Draw => 2,
        }] += 1;
        self.plies += game.plies.len();
        for search in game.plies.iter().filter_map(|ply| ply.search) {
            self.searches += 1;
            self.decided += usize::from(search.value.get().get().abs() > DECIDED);
        }
        let first_searched = game.plies.iter().find(|ply| ply.search.is_some());
        self.starts.extend(first_searched.map(|ply| ply.position.key()));
        self.resignations.extend(is_false_resignation(game, resign));
        self.openings.extend(chosen_opening(game));
    }

    fn append(&mut self, other: Self) {
        self.outcomes = std::array::from_fn(|kind| self.outcomes[kind] + other.outcomes[kind]);
        self.plies += other.plies;
        self.searches += other.searches;
        self.decided += other.decided;
        self.starts.extend(other.starts);
        self.resignations.extend(other.resignations);
        self.openings.extend(other.openings);
    }
}

/// Whether the side that would have resigned did not lose. Only a game that went on past that point,
/// with no mistake, can tell.
fn is_false_resignation(game: &Replay<'_>, resign: f32) -> Option<bool> {
    let winner_at = |(index, ply): (usize, &Ply<'_>)| {
        let (mover, value) = (ply.position.mover(), ply.search?.value.get().get());
        (value.abs() > resign).then_some((index, if value > 0.0 { mover } else { !mover }))
    };
    let (index, winner) = game.plies.iter().enumerate().find_map(winner_at)?;
    (index + 1 < game.plies.len() && game.sound_from() <= index)
        .then(|| game.outcome != Outcome::Win(winner))
}

/// The first plies, or their mirror image if that sorts first, unless any was random or a mistake.
fn chosen_opening(game: &Replay<'_>) -> Option<String> {
    let plies = game.plies.get(..OPENING_PLIES)?;
    let text = |side: fn(Move) -> Move| {
        plies.iter().map(|ply| side(ply.played).to_string()).collect::<Vec<_>>().join(" ")
    };
    (game.opening_plies == 0 && !plies.iter().any(Ply::is_mistake))
        .then(|| text(|played| played).min(text(Move::mirrored)))
}

#[cfg(test)]
mod tests {
    use lasca_rules::{Colour, Position, Rules};
    use lasca_run::shard::{Regret, Search, StoredGame, StoredValue};
    use lasca_search::Value;

    use super::*;

    /// White moves first. Each ply is a search value, and whether a mistake was played.
    fn verdict(plies: &[(f32, bool)], outcome: Outcome) -> Option<bool> {
        let search = |&(value, is_mistake): &(f32, bool)| Search {
            best: 0,
            value: StoredValue::new(Value::of_mover(value)),
            regret: if is_mistake { Regret::LARGE } else { Regret::NONE },
        };
        let stored = StoredGame {
            outcome,
            opening_plies: 0,
            searches: plies.iter().map(search).collect(),
            ..StoredGame::opening_with(vec![0; plies.len()])
        };
        let start: Position = "c1W e7B".parse().unwrap();
        is_false_resignation(
            &Replay::new(0, Default::default(), Rules::default(), start, &stored).unwrap(),
            0.9,
        )
    }

    #[test]
    fn a_resignation_is_false_if_the_side_that_would_have_resigned_does_not_lose() {
        let black_is_lost = [(0.0, true), (-0.95, false), (0.95, false)];
        assert_eq!(verdict(&black_is_lost, Outcome::Win(Colour::White)), Some(false));
        assert_eq!(verdict(&black_is_lost, Outcome::Draw), Some(true));
        assert_eq!(
            verdict(&[(0.95, false), (0.0, false)], Outcome::Win(Colour::Black)),
            Some(true)
        );
    }

    #[test]
    fn a_game_that_was_resigned_or_had_a_later_mistake_says_nothing() {
        assert_eq!(verdict(&[(0.0, false), (-0.95, false)], Outcome::Win(Colour::White)), None);
        assert_eq!(verdict(&[(0.95, false), (-0.95, true)], Outcome::Draw), None);
    }
}
