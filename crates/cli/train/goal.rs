//! When `train` ends.

use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use lasca_run::{Generation, Progress};
use lasca_search::Stop;

/// The closing gate and rating get one part in so many of the command's time...
const CLOSING_PARTS: u32 = 100;
/// ...and at least this long, unless that is over a tenth of it.
const LEAST_CLOSING_TIME: Duration = Duration::from_secs(1);
/// How far a generation may overrun the time before it is abandoned.
const GRACE: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// Training ends at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub started: Instant,
    pub time: Option<Duration>,
    /// Core time.
    pub cpu: Option<Duration>,
    /// These two count the whole run, and not only this command.
    pub games: Option<u64>,
    pub generation: Option<Generation>,
}

/// Wall time and core time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spent([Duration; 2]);

impl Spent {
    pub(super) fn since(self, earlier: Self) -> Self {
        Self([0, 1].map(|clock| self.0[clock].saturating_sub(earlier.0[clock])))
    }
}

impl Goal {
    /// What the command has taken so far.
    pub(super) fn spent(self) -> Spent {
        Spent([self.started.elapsed(), ProcessTime::now().as_duration()])
    }

    /// Each budget of time that is set, with what has been spent of it and its place in a [`Spent`].
    fn times(self) -> impl Iterator<Item = (Duration, Duration, usize)> {
        let spent = self.spent();
        [self.time, self.cpu]
            .into_iter()
            .zip(0..)
            .filter_map(move |(time, clock)| Some((time?, spent.0[clock], clock)))
    }

    /// The larger share that is spent of the two times.
    pub(super) fn share_of_time(self) -> f64 {
        self.times().map(|(time, spent, _)| spent.div_duration_f64(time)).fold(0.0, f64::max)
    }

    /// Whether to go on from a generation. The next is begun only if it should end in time, which
    /// is judged by how long the last one took.
    pub(super) fn allows_another(self, finished: &Progress, last_took: Spent) -> bool {
        let fits = |(time, spent, clock): (Duration, Duration, usize)| {
            spent + last_took.0[clock] <= time - closing_time(time)
        };
        (last_took.0[0].is_zero() || self.times().all(fits))
            && self.generation.is_none_or(|last| finished.generation < last)
            && self.games.is_none_or(|games| finished.games < games)
    }

    /// A flag that is raised by `signal`, or when a generation has overrun either time.
    /// One that `waits` for workers gets no grace, because with none left it would never end.
    pub(super) fn training_stop(self, signal: &Stop, waits: bool) -> Stop {
        let has_room = move |(time, spent, _): (Duration, Duration, usize)| {
            spent < if waits { time - closing_time(time) } else { time.saturating_add(GRACE) }
        };
        let (signal, stop) = (signal.clone(), Stop::default());
        let raised = stop.clone();
        thread::spawn(move || {
            while !signal.is_requested() && self.times().all(has_room) {
                thread::sleep(BETWEEN_LOOKS);
            }
            raised.request();
        });
        stop
    }

    /// When the closing matches must end, on so many threads. They get a moment even if training
    /// has overrun.
    pub(super) fn closing_deadline(self, threads: usize) -> Option<Instant> {
        let left = |(time, spent, clock): (Duration, Duration, usize)| {
            let moment = closing_time(time).min(LEAST_CLOSING_TIME) / 2;
            time.saturating_sub(spent).max(moment) / [1, threads as u32][clock]
        };
        Instant::now().checked_add(self.times().map(left).min()?)
    }
}

fn closing_time(time: Duration) -> Duration {
    (time / CLOSING_PARTS).clamp(LEAST_CLOSING_TIME, 60 * LEAST_CLOSING_TIME).min(time / 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_takes_a_hundredth_of_the_time_within_bounds() {
        let closing = |seconds: u64| closing_time(Duration::from_secs(seconds)).as_millis();
        assert_eq!([2, 30, 600, 86_400].map(closing), [200, 1000, 6000, 60_000]);
    }

    #[test]
    fn a_generation_that_would_eat_into_the_closing_time_is_not_begun() {
        let goal = Goal {
            started: Instant::now(),
            time: Some(Duration::from_secs(6000)),
            cpu: None,
            games: None,
            generation: None,
        };
        let allows = |seconds: u64| {
            goal.allows_another(&Progress::default(), Spent([Duration::from_secs(seconds); 2]))
        };
        assert!(allows(5000) && !allows(5941));
    }
}
