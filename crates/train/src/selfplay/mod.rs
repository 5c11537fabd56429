//! Self-play: the games of a shard, shared among the threads in series.

mod opening;
mod series;
#[cfg(test)]
pub(crate) mod tests;

use std::ops::Range;

use lasca_learn::Device;
use lasca_net::Weights;
use lasca_rules::Position;
use lasca_search::{Seed, Stop};
use rand::RngExt;

use crate::driver::{Agent, Cost, play_all};
use crate::error::Halt;
use crate::shard::Shard;
use crate::{Config, Generation, Producer};
use series::Series;

/// A series is played by one thread, so one in so many games begins a new one whatever the settings.
const LONGEST_SERIES: u64 = 16;

/// Plays self-play games on the current `rayon` pool and the CPU, only so that they can be timed.
pub fn play_for_timing(config: &Config, weights: &Weights, games: u64) {
    let agent =
        Agent::new(Generation(0), weights, &Device::default()).expect("it has played before");
    play(config, &agent, Producer::TRAINER, 0..games, &Stop::default())
        .expect("nothing stops it, and a CPU does not fail");
}

/// Plays a producer's games with these numbers on the current `rayon` pool.
pub(crate) fn play(
    config: &Config,
    agent: &Agent,
    producer: Producer,
    numbers: Range<u64>,
    stop: &Stop,
) -> Result<(Shard, Cost), Halt> {
    let seed = config.seed.for_purpose("self-play").nth(producer.0.into());
    let all = split_into_series(numbers.clone(), config.selfplay.forks, seed.for_purpose("forks"));
    let start = |index: usize| Series::new(config, agent.generation, seed, all[index].clone());
    let (played, cost) = play_all(config, &[agent], all.len(), start, stop)?;
    let shard = Shard {
        rules: config.rules(),
        start: Position::start().to_string(),
        producer,
        stamp: None,
        network: agent.generation,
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
