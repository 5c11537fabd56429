//! When a sitting ends.

use std::thread;
use std::time::{Duration, Instant};

use lasca_search::Stop;
use lasca_train::Generation;

/// The closing gate and rating get one part in so many of a sitting's time...
const CLOSING_PARTS: u32 = 100;
/// ...and at least this long, unless that is over a tenth of it.
const LEAST_CLOSING_TIME: Duration = Duration::from_secs(1);
/// How far a generation may overrun a sitting before it is abandoned.
const GRACE: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// Training ends at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub started: Instant,
    pub time: Option<Duration>,
    pub generation: Option<Generation>,
}

impl Goal {
    /// Whether to go on from a generation. The next is begun only if it should end in time, which
    /// is judged by how long the last one took.
    pub(super) fn allows_another(self, finished: Generation, last_took: Duration) -> bool {
        let fits = |time: Duration| self.started.elapsed() + last_took <= time - closing_time(time);
        self.time.is_none_or(|time| last_took.is_zero() || fits(time))
            && self.generation.is_none_or(|last| finished < last)
    }

    /// A flag that is raised by `signal`, or when a generation has had all the time there is.
    /// One that `waits` for workers gets no grace, because with none left it would never end.
    pub(super) fn training_stop(self, signal: &Stop, waits: bool) -> Stop {
        let Some(time) = self.time else { return signal.clone() };
        let limit = if waits { time - closing_time(time) } else { time.saturating_add(GRACE) };
        let (signal, stop) = (signal.clone(), Stop::default());
        let raised = stop.clone();
        thread::spawn(move || {
            while !signal.is_requested() && self.started.elapsed() < limit {
                thread::sleep(BETWEEN_LOOKS);
            }
            raised.request();
        });
        stop
    }

    /// When the closing matches must end. They get a moment even if training has overrun.
    pub(super) fn closing_deadline(self) -> Option<Instant> {
        let time = self.time?;
        let moment = closing_time(time).min(LEAST_CLOSING_TIME) / 2;
        Some(self.started.checked_add(time)?.max(Instant::now() + moment))
    }
}

fn closing_time(sitting: Duration) -> Duration {
    (sitting / CLOSING_PARTS).clamp(LEAST_CLOSING_TIME, 60 * LEAST_CLOSING_TIME).min(sitting / 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_takes_a_hundredth_of_a_sitting_within_bounds() {
        let closing = |seconds: u64| closing_time(Duration::from_secs(seconds)).as_millis();
        assert_eq!([2, 30, 600, 86_400].map(closing), [200, 1000, 6000, 60_000]);
    }

    #[test]
    fn a_generation_that_would_eat_into_the_closing_time_is_not_begun() {
        let goal = Goal {
            started: Instant::now(),
            time: Some(Duration::from_secs(6000)),
            generation: None,
        };
        let allows =
            |seconds: u64| goal.allows_another(Generation(1), Duration::from_secs(seconds));
        assert!(allows(5000) && !allows(5941));
    }
}
