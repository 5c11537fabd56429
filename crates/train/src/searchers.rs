//! Alpha-beta players for the gate and the ladder, and what their games cost.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lasca_arena::{EnginePlayer, MakePlayer, Pair};
use lasca_rules::Rules;
use lasca_search::{AlphaBeta, AlphaBetaSettings, Limits, Scorer};

/// Plays by alpha-beta at so many nodes a move.
pub(crate) fn searcher(
    rules: Rules,
    scorer: impl Scorer + Clone + Send + Sync + 'static,
    nodes: u64,
) -> MakePlayer<'static> {
    let settings = AlphaBetaSettings::for_limits(&Limits::nodes(nodes));
    Box::new(move || {
        let engine = Box::new(AlphaBeta::new(rules, scorer.clone(), settings));
        Box::new(EnginePlayer::new(engine, Limits::nodes(nodes)))
    })
}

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
