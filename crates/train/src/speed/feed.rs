//! How fast the searches can feed a device, and how busy they keep it.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use lasca_learn::{Answers, Device, Failure, Leaves};
use lasca_net::{Family, Network, Shape, Weights};
use lasca_run::config::NetworkConfig;
use lasca_run::{Config, Generation, Producer};
use lasca_search::{Seed, Stop};
use rayon::ThreadPoolBuilder;
use serde::Serialize;

use crate::driver::{BatchEvaluator, Batched, Candidate};
use crate::error::Halt;
use crate::selfplay;

/// The games of a batch, as in the `gpu` preset.
const BATCH: usize = 512;
/// What the test device takes for a batch.
const TEST_DELAY: Duration = Duration::from_millis(2);
/// One thread and two take so many turns each, so that a change in the machine's speed touches both.
const TURNS: u32 = 4;

/// Batched self-play with the network's pass left out.
#[derive(Debug, Serialize)]
pub struct FeedSpeeds {
    /// The positions that one thread searches and encodes.
    pub device_feed_positions_per_second: f64,
    /// The same on two threads.
    pub device_feed_positions_per_second_two_threads: f64,
    /// The ratio of those two.
    pub device_feed_scaling: f64,
    /// The share of the time that two threads keep a device busy which takes 2 ms a batch.
    pub test_device_busy_share: f64,
}

impl FeedSpeeds {
    /// Measures each figure for about so much `time`.
    pub fn measure(time: Duration) -> Result<Self> {
        let tower = Weights::random(Shape::new(Family::Tower, 16, 16, 1)?, Seed(1));
        let device = Device::simulated_gpu();
        let run = |threads: usize, delay: Duration, time: Duration| {
            let stand_in = Arc::new(StandIn { delay, free_at: Mutex::new(Instant::now()) });
            let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
            pool.install(|| Load::of_self_play(&tower, stand_in, &device, BATCH, time))
        };
        let mut rates = [0.0; 2];
        for _ in 0..TURNS {
            for (threads, rate) in (1..).zip(&mut rates) {
                *rate += run(threads, Duration::ZERO, time / TURNS)?.rate / f64::from(TURNS);
            }
        }
        Ok(Self {
            device_feed_positions_per_second: rates[0],
            device_feed_positions_per_second_two_threads: rates[1],
            device_feed_scaling: rates[1] / rates[0],
            test_device_busy_share: run(2, TEST_DELAY, time)?.busy_share,
        })
    }
}

/// A device that computes nothing, and takes a fixed time for each batch, one after another.
#[derive(Debug)]
struct StandIn {
    delay: Duration,
    free_at: Mutex<Instant>,
}

impl BatchEvaluator for StandIn {
    fn answer(&self, parts: &[Leaves]) -> Result<Vec<Answers>, Failure> {
        let done = {
            let mut free_at = self.free_at.lock().expect("no holder panics");
            *free_at = Instant::now().max(*free_at) + self.delay;
            *free_at
        };
        thread::sleep(done.saturating_duration_since(Instant::now()));
        Ok(parts.iter().map(Answers::level).collect())
    }
}

/// What a device did in some self-play.
pub(super) struct Load {
    /// Positions a second.
    pub rate: f64,
    /// The share of the time in which it had a batch.
    pub busy_share: f64,
}

impl Load {
    /// Plays games for a network like `weights` on the current `rayon` pool, for at least `time`.
    pub(super) fn of_self_play(
        weights: &Weights,
        evaluator: Arc<dyn BatchEvaluator>,
        device: &Device,
        batch: usize,
        time: Duration,
    ) -> Result<Self> {
        let (shape, mut config) = (weights.shape(), Config::default());
        config.network = NetworkConfig::of(shape);
        config.selfplay.batch = batch;
        let meter =
            Arc::new(Meter { evaluator, time, stop: Stop::default(), calls: Mutex::default() });
        let candidate = Candidate {
            generation: Generation(config.learner.ramp_generations),
            network: Network::new(weights)?,
            batched: Some(Batched { evaluator: meter.clone(), device: device.clone() }),
        };
        let games = 0..100_000 * (time.as_secs() + 1).min(100);
        if let Err(Halt::Failed(cause)) =
            selfplay::play(&config, &candidate, Producer::TRAINER, games, &meter.stop)
        {
            return Err(cause.into());
        }
        let mut calls = meter.calls.lock().expect("no holder panics");
        Ok(Self::of(&mut calls))
    }

    fn of(calls: &mut [Call]) -> Self {
        calls.sort_by_key(|call| call.sent);
        let (mut busy, mut until) = (Duration::ZERO, calls[0].sent);
        for call in &*calls {
            busy += call.answered.saturating_duration_since(call.sent.max(until));
            until = until.max(call.answered);
        }
        let (all, positions) = (until - calls[0].sent, calls.iter().map(|call| call.positions));
        Self {
            rate: positions.sum::<usize>() as f64 / all.as_secs_f64(),
            busy_share: busy.div_duration_f64(all),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Call {
    sent: Instant,
    answered: Instant,
    positions: usize,
}

/// Notes each batch that an evaluator answers, and stops the games when their `time` is up.
#[derive(Debug)]
struct Meter {
    evaluator: Arc<dyn BatchEvaluator>,
    time: Duration,
    stop: Stop,
    calls: Mutex<Vec<Call>>,
}

impl BatchEvaluator for Meter {
    fn answer(&self, parts: &[Leaves]) -> Result<Vec<Answers>, Failure> {
        let (sent, positions) = (Instant::now(), parts.iter().map(Leaves::len).sum());
        let answers = self.evaluator.answer(parts);
        let (answered, mut calls) = (Instant::now(), self.calls.lock().expect("no holder panics"));
        calls.push(Call { sent, answered, positions });
        if calls.len() > Device::BATCHES_IN_FLIGHT && answered - calls[0].sent >= self.time {
            self.stop.request();
        }
        answers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_that_overlap_count_once_towards_the_busy_time() {
        let start = Instant::now();
        let at = |seconds: u64| start + Duration::from_secs(seconds);
        let mut calls = [(6, 10), (0, 4), (1, 3)].map(|(sent, answered)| Call {
            sent: at(sent),
            answered: at(answered),
            positions: 20,
        });
        let Load { rate, busy_share } = Load::of(&mut calls);
        assert_eq!((rate, busy_share), (6.0, 0.8));
    }
}
