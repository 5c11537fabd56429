//! Self-play: the games of a shard, shared among the threads in series.

mod opening;
#[cfg(test)]
mod replay_tests;
mod series;
#[cfg(test)]
pub(crate) mod tests;

use std::ops::Range;

use lasca_rules::Position;
use lasca_run::shard::Shard;
use lasca_run::{Config, Producer};
use lasca_search::{Seed, Stop};
use rand::RngExt;

use crate::driver::{Candidate, Cost, play_all};
use crate::error::Halt;
use series::Series;

/// A series is played by one thread, so one in so many games begins a new one whatever the settings.
const LONGEST_SERIES: u64 = 16;

/// Plays a producer's games with these numbers on the current `rayon` pool.
pub(crate) fn play(
    config: &Config,
    candidate: &Candidate,
    producer: Producer,
    numbers: Range<u64>,
    stop: &Stop,
) -> Result<(Shard, Cost), Halt> {
    let seed = config.seed.for_purpose("self-play").nth(producer.0.into());
    let all = split_into_series(numbers.clone(), config.selfplay.forks, seed.for_purpose("forks"));
    let start = |index: usize| Series::new(config, candidate.generation, seed, all[index].clone());
    let (played, cost) = play_all(config, &[candidate], all.len(), start, stop)?;
    let shard = Shard {
        rules: config.rules(),
        start: Position::start().to_string(),
        producer,
        stamp: None,
        network: candidate.generation,
        first_game: numbers.start,
        games: played.into_iter().flatten().collect(),
    };
    Ok((shard, cost))
}

/// Each game joins the series of the one before it with the chance `forks`.
fn split_into_series(numbers: Range<u64>, forks: f64, seed: Seed) -> Vec<Range<u64>> {
    let mut all: Vec<Range<u64>> = Vec::new();
    for number in numbers {
        let is_fork =
            !number.is_multiple_of(LONGEST_SERIES) && seed.nth(number).rng().random_bool(forks);
        match all.last_mut() {
            Some(series) if is_fork => series.end += 1,
            _ => all.push(number..number + 1),
        }
    }
    all
}
