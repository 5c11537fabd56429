use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

/// A flag by which one thread asks others to finish. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    poll: Option<fn() -> bool>,
}

impl Stop {
    /// One that also asks `poll`, for where no other thread can set a flag. A search asks it often.
    pub fn polling(poll: fn() -> bool) -> Self {
        Self { poll: Some(poll), ..Self::default() }
    }

    /// Asks everything that holds this flag to finish.
    pub fn request(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::request`] has been called.
    #[inline]
    pub fn is_requested(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.poll.is_some_and(|poll| poll())
    }
}

impl From<Arc<AtomicBool>> for Stop {
    /// Takes a flag that something else sets, such as a signal handler.
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, poll: None }
    }
}

/// Requests a stop when it goes out of scope, even by a panic.
pub(crate) struct StopOnDrop<'a>(pub &'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.request();
    }
}

/// When a search ends: at the first limit that it meets. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Positions visited by alpha-beta, or simulations of tree search.
    pub nodes: Option<u64>,
    /// Alpha-beta's last iteration, or the length of tree search's best line.
    pub depth: Option<u8>,
    /// The most time to take.
    pub time: Option<Duration>,
    /// After this time, no further iteration is begun.
    pub enough_time: Option<Duration>,
    /// How many of the best moves get an exact score and a line. The best always does.
    pub lines: usize,
    /// Ends the search from another thread.
    pub stop: Stop,
}

impl Limits {
    /// So many nodes, which gives the same move on any machine.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// So many plies.
    pub fn depth(plies: u8) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// So much time.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// A share of a game clock that has `remaining` on it and gains `increment` after each move.
    pub fn clock(remaining: Duration, increment: Duration) -> Self {
        // Passing the move to a runner takes time too.
        let usable = remaining.saturating_sub(Duration::from_millis(10));
        // A side has about 30 choices in a game, and the early ones decide it.
        let share = (usable / 16).saturating_add(increment / 4 * 3);
        let most = share.saturating_mul(3).min(usable / 2);
        Self { enough_time: Some((share / 3 * 2).min(most)), ..Self::time(most) }
    }

    /// These limits, with no more time than [`Self::clock`] allows.
    #[must_use]
    pub fn on_clock(&self, remaining: Duration, increment: Duration) -> Self {
        let clock = Self::clock(remaining, increment);
        let time = self.time.into_iter().chain(clock.time).min();
        Self { time, enough_time: clock.enough_time, ..self.clone() }
    }

    /// The node count at which to look at the limits again. The gaps start small, so that a slow
    /// evaluator overruns its time by no greater share than a fast one.
    #[inline]
    pub(crate) fn next_check(&self, nodes: u64) -> u64 {
        (nodes + 1 + (nodes / 32).min(255)).min(self.nodes.unwrap_or(u64::MAX).max(1))
    }

    /// Whether a search that began at `started` is out of time, or has been told to stop.
    pub(crate) fn is_time_up(&self, started: Instant) -> bool {
        self.stop.is_requested() || self.time.is_some_and(|time| started.elapsed() >= time)
    }

    pub(crate) fn has_had_enough(&self, started: Instant, depth: usize) -> bool {
        self.depth.is_some_and(|limit| depth >= limit.into())
            || self.enough_time.is_some_and(|time| started.elapsed() >= time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_never_overspent_whatever_the_increment() {
        for (remaining, increment) in
            [(0, 0), (5, 1000), (100, 0), (60_000, 1000), (u64::MAX, u64::MAX)]
        {
            let remaining = Duration::from_millis(remaining);
            let limits = Limits::clock(remaining, Duration::from_millis(increment));
            assert!(limits.time.unwrap() <= remaining / 2 && limits.enough_time <= limits.time);
        }
    }
}
