use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use lasca_rules::{Colour, Game, Move, Outcome};
use rayon::prelude::*;

use crate::effort::Effort;
use crate::progress::Ledger;
use crate::selfplay::DECIDED;
use crate::shard::{GAMES_A_TASK, Shard, StoredGame, StoredPly};
use crate::window::Samples;
use crate::{Config, SelfPlayMetrics, WorkerMetrics};

const OPENING_PLIES: usize = 6;
const OPENINGS_KEPT: usize = 5;

/// One generation's games, gathered a shard at a time from the trainer and the workers.
#[derive(Debug, Default)]
pub(crate) struct Intake {
    pub samples: Samples,
    /// The run's ledger, with these games entered.
    pub ledger: Ledger,
    counts: Counts,
    workers: Vec<WorkerMetrics>,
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
        self.counts.outcomes.iter().sum()
    }

    /// `games` are the shard's, replayed.
    pub(crate) fn add(&mut self, config: &Config, shard: &Shard, games: &[Game]) {
        let count = games.len() as u64;
        self.samples.add(shard, games, config.learner.td_lambda as f32);
        self.ledger.insert(shard.producer, shard.first_game.saturating_add(count));
        self.workers.extend(shard.stamp.map(|stamp| WorkerMetrics {
            worker: shard.producer,
            games: count,
            seconds: stamp.seconds.into(),
        }));
        let tasks = (shard.games.par_chunks(GAMES_A_TASK), games.par_chunks(GAMES_A_TASK));
        let count = |(stored, games): (&[StoredGame], &[Game])| {
            let mut counts = Counts::default();
            let resign = config.selfplay.resign as f32;
            stored.iter().zip(games).for_each(|(stored, game)| counts.add(stored, game, resign));
            counts
        };
        let parts: Vec<Counts> = tasks.into_par_iter().map(count).collect();
        parts.into_iter().for_each(|part| self.counts.append(part));
    }

    pub(crate) fn summary(
        &self,
        config: &Config,
        effort: Effort,
        batch_fill: Option<f64>,
    ) -> SelfPlayMetrics {
        let Counts { outcomes: [white_wins, black_wins, draws], plies, searches, decided, .. } =
            self.counts;
        let Counts { starts, resignations, openings, .. } = &self.counts;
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
            simulations: Some(effort.simulations(config)),
            label_nodes: effort.label_nodes(config),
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
    fn add(&mut self, stored: &StoredGame, game: &Game, resign: f32) {
        self.outcomes[match stored.outcome {
            Outcome::Win(winner) => winner.index(),
            Outcome::Draw => 2,
        }] += 1;
        self.plies += stored.plies.len();
        for search in stored.plies.iter().filter_map(|ply| ply.search.as_ref()) {
            self.searches += 1;
            self.decided += usize::from(search.value().get().abs() > DECIDED);
        }
        self.starts.extend(game.plies().nth(stored.opening_plies()).map(|(start, _)| start.key()));
        self.resignations.extend(is_false_resignation(stored, game.position().mover(), resign));
        self.openings.extend(chosen_opening(stored, game));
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
/// with no random move, can tell. `last_mover` is to move at its end.
fn is_false_resignation(game: &StoredGame, last_mover: Colour, resign: f32) -> Option<bool> {
    let beyond = |(index, ply): (usize, &StoredPly)| {
        let value = ply.search.as_ref()?.value().get();
        (value.abs() > resign).then_some((index, value))
    };
    let (index, value) = game.plies.iter().enumerate().find_map(beyond)?;
    let plies_left = game.plies.len() - index;
    let winner =
        if plies_left.is_multiple_of(2) == (value > 0.0) { last_mover } else { !last_mover };
    (plies_left > 1 && game.random_plies_end() <= index)
        .then(|| game.outcome != Outcome::Win(winner))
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

#[cfg(test)]
mod tests {
    use lasca_search::Value;

    use super::*;
    use crate::shard::SearchResult;

    /// White moves first. Each ply is a search value, and whether a random move was played.
    fn verdict(plies: &[(f32, bool)], outcome: Outcome) -> Option<bool> {
        let ply = |&(value, is_random): &(f32, bool)| StoredPly {
            played: is_random.into(),
            search: Some(SearchResult::new(0, Value::of_mover(value), &[1.0, 0.0])),
        };
        let game = StoredGame::new(plies.iter().map(ply).collect(), outcome);
        is_false_resignation(&game, Colour::ALL[plies.len() % 2], 0.9)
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
    fn a_game_that_was_resigned_or_had_a_later_random_move_says_nothing() {
        assert_eq!(verdict(&[(0.0, false), (-0.95, false)], Outcome::Win(Colour::White)), None);
        assert_eq!(verdict(&[(0.95, false), (-0.95, true)], Outcome::Draw), None);
    }
}
