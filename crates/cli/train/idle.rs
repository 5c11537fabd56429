//! Noticing that cores wait, and what would give them work.

use lasca_run::StageSeconds;

/// The span of training that is judged at a time. The first is passed over, because a new run's
/// generations are small on purpose.
const SPAN_SECONDS: f64 = 30.0;
/// Below this share of the threads' time at work, the user is told.
const BUSY_ENOUGH: f64 = 0.7;

/// Adds up generations, and speaks at most once.
#[derive(Debug, Default)]
pub(super) struct IdleWatch {
    threads: usize,
    wall: f64,
    cpu: f64,
    selfplay: f64,
    spans: u32,
    has_spoken: bool,
}

impl IdleWatch {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, ..Self::default() }
    }

    /// Takes in a generation, and returns advice if the threads have been waiting.
    pub(super) fn advice(&mut self, seconds: &StageSeconds) -> Option<String> {
        self.wall += seconds.wall;
        self.cpu += seconds.cpu?;
        self.selfplay += seconds.selfplay;
        if self.wall < SPAN_SECONDS || self.has_spoken {
            return None;
        }
        let (threads, busy) = (self.threads, self.cpu / (self.wall * self.threads as f64));
        // Self-play never waits, so if its time passed and was not charged, others had the cores.
        let remedy = if self.selfplay > self.cpu {
            "other programs are using the cores; close them, or lower --threads"
        } else if threads > 2 {
            "raise learner.batch and selfplay.max_games, or selfplay.simulations"
        } else {
            "raise selfplay.min_games and selfplay.max_games, or put the run on a faster disk"
        };
        let has_spoken = self.spans > 0 && busy < BUSY_ENOUGH;
        *self = Self { spans: self.spans + 1, has_spoken, ..Self::new(threads) };
        has_spoken.then(|| {
            format!(
                "cores are waiting: the {threads} threads work {:.0}% of the time; {remedy}",
                100.0 * busy
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All that is said over two minutes in which each second gives these thread-seconds.
    fn said(threads: usize, cpu: f64, selfplay: f64) -> Vec<String> {
        let (mut watch, mut seconds) = (IdleWatch::new(threads), StageSeconds::default());
        (seconds.wall, seconds.cpu, seconds.selfplay) = (1.0, Some(cpu), selfplay);
        (0..120).filter_map(|_| watch.advice(&seconds)).collect()
    }

    #[test]
    fn waiting_cores_are_reported_once_with_the_remedy_for_their_cause() {
        assert!(said(32, 30.0, 20.0).is_empty());
        let [waiting] = &said(32, 8.0, 5.0)[..] else { panic!("not once") };
        assert!(waiting.contains("25%") && waiting.contains("learner.batch"), "{waiting}");
        assert!(said(32, 8.0, 20.0)[0].contains("lower --threads"));
    }
}
