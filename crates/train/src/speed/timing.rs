//! Timing repeated work.

use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::ThreadPoolBuilder;

/// Repeats `work`, which gets the round's number and returns how much it did, for at least `time`.
pub(super) fn per_second(time: Duration, mut work: impl FnMut(usize) -> u64) -> f64 {
    let (started, mut done, mut round) = (Instant::now(), 0, 0);
    while round == 0 || started.elapsed() < time {
        done += work(round);
        round += 1;
    }
    done as f64 / started.elapsed().as_secs_f64()
}

/// Units of work a second on one thread and on two; `work` is told how many to do. The two take
/// turns at the same work, so that a change in the machine's speed touches both.
pub(super) fn on_one_thread_and_two(
    time: Duration,
    mut work: impl FnMut(u64) + Send,
) -> Result<[f64; 2]> {
    let pools = [
        ThreadPoolBuilder::new().num_threads(1).build()?,
        ThreadPoolBuilder::new().num_threads(2).build()?,
    ];
    let (mut spent, mut done, mut round) = ([Duration::ZERO; 2], 0, 8);
    while done == 0 || spent[0] + spent[1] < time {
        for (pool, spent) in pools.iter().zip(&mut spent) {
            let started = Instant::now();
            pool.install(|| work(round));
            *spent += started.elapsed();
        }
        done += round;
        // A thread idles at the end of each round, so rounds grow as far as the time allows.
        if spent[0] + spent[1] < time / 4 {
            round *= 2;
        }
    }
    Ok(spent.map(|spent| done as f64 / spent.as_secs_f64()))
}
