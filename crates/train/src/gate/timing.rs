//! What the gate's games cost, and when they must end.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lasca_arena::Pair;

/// The thread time of a pair of games.
pub(crate) fn time_of(pair: &Pair) -> Duration {
    pair[0].duration + pair[1].duration
}

/// Ends a match once a deadline has passed.
pub(crate) fn until(deadline: Option<Instant>) -> ControlFlow<()> {
    match deadline {
        Some(deadline) if Instant::now() >= deadline => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    }
}
