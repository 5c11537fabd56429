//! Alpha-beta players for the gate and the ladder, and what their games cost.

use std::ops::ControlFlow;
use std::time::Instant;

use lasca_arena::{Entrant, Pair};
use lasca_rules::Rules;
use lasca_search::{AlphaBeta, AlphaBetaSettings, Limits, Scorer};

use crate::driver::Cost;

/// About how many alpha-beta nodes take as long as one leaf of self-play.
pub(crate) const NODES_PER_LEAF: u64 = 4;

/// Plays by alpha-beta at so many nodes a move.
pub(crate) fn searcher(
    rules: Rules,
    scorer: impl Scorer + Clone + Send + Sync + 'static,
    nodes: u64,
) -> Entrant {
    let settings = AlphaBetaSettings::for_limits(&Limits::nodes(nodes));
    Entrant::engine(Limits::nodes(nodes), move || {
        Box::new(AlphaBeta::new(rules, scorer.clone(), settings))
    })
}

/// The cost of a pair of games in which the mean search had so many nodes.
pub(crate) fn cost_of(pair: &Pair, nodes: u64) -> Cost {
    Cost {
        leaves: (pair[0].choices + pair[1].choices) * nodes / NODES_PER_LEAF,
        time: pair[0].duration + pair[1].duration,
        batch_room: 0,
    }
}

/// Ends a match once a deadline has passed.
pub(crate) fn until(deadline: Option<Instant>) -> ControlFlow<()> {
    match deadline {
        Some(deadline) if Instant::now() >= deadline => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    }
}
