//! Iterative deepening alpha-beta.

mod estimator;
mod history;
mod lazy;
mod node;
mod ordering;
mod ply;
mod pruning;
mod root;
mod sharing;
mod table;

use std::{panic, thread};

use lasca_rules::{Position, Rules};
use web_time::Instant;

use crate::cache::Cache;
use crate::limits::StopOnDrop;
use crate::{Analysis, Engine, Limits, Scorer, Stop};
use node::{Memory, Search};
use sharing::Claims;
use table::Table;

/// The resources of an [`AlphaBeta`] engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AlphaBetaSettings {
    /// The size of the transposition table.
    pub table_bytes: usize,
    /// Threads that divide the search and share the table. More than one makes the result
    /// vary from run to run.
    pub threads: usize,
}

impl Default for AlphaBetaSettings {
    fn default() -> Self {
        Self { table_bytes: 4 << 20, threads: 1 }
    }
}

impl AlphaBetaSettings {
    /// The defaults, with a table to suit the limits. One that is too large is slow to clear for
    /// each game, and misses the processor's cache.
    pub fn for_limits(limits: &Limits) -> Self {
        let nodes = limits.nodes.into_iter().chain(nodes_in_time(limits)).min().unwrap_or(u64::MAX);
        Self {
            table_bytes: nodes.saturating_mul(32).clamp(1 << 16, 64 << 20) as usize,
            ..Self::default()
        }
    }
}

/// About how many nodes one thread searches within the time limit, if there is one.
fn nodes_in_time(limits: &Limits) -> Option<u64> {
    limits.time.map(|time| (time.as_secs_f64() * 4e6) as u64)
}

/// Principal variation search with a transposition table, over any [`Scorer`].
///
/// Captures and forced moves cost no depth, and captures are played out before a position is scored.
#[derive(Debug)]
pub struct AlphaBeta<S> {
    rules: Rules,
    table: Table,
    claims: Claims,
    /// One for each thread.
    memories: Vec<Memory<S>>,
}

impl<S: Scorer + Clone> AlphaBeta<S> {
    /// An engine that knows nothing yet.
    pub fn new(rules: Rules, scorer: S, settings: AlphaBetaSettings) -> Self {
        let cache = Cache::new();
        Self {
            rules,
            table: Table::new(settings.table_bytes),
            claims: Claims::new(settings.threads),
            memories: (0..settings.threads.max(1))
                .map(|_| Memory::new(scorer.clone(), cache.clone()))
                .collect(),
        }
    }
}

impl<S: Scorer + Send> Engine for AlphaBeta<S> {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let started = Instant::now();
        let threads = self.memories.len() as u64;
        self.table.begin_search(nodes_in_time(limits).map(|nodes| nodes.saturating_mul(threads)));
        let (rules, table, claims) = (self.rules, &self.table, &self.claims);
        let (main, helpers) =
            self.memories.split_first_mut().expect("there is at least one thread");
        let (until_told, lines) = (&Limits::default(), limits.lines.max(1));
        thread::scope(|scope| {
            // However this thread leaves, the helpers must end, or the scope would wait for ever.
            let end_helpers = StopOnDrop(&until_told.stop);
            let help = |memory| {
                scope.spawn(move || {
                    let _end_search = StopOnPanic(&limits.stop);
                    Search::new(rules, table, claims, memory, until_told, started).deepen(
                        position,
                        lines,
                        &mut |_| {},
                    )
                })
            };
            let helpers: Vec<_> = helpers.iter_mut().map(help).collect();
            let mut analysis = Search::new(rules, table, claims, main, limits, started)
                .deepen(position, lines, progress);
            drop(end_helpers);
            analysis.nodes += helpers
                .into_iter()
                .map(|helper| helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
                .map(|helped| helped.nodes)
                .sum::<u64>();
            analysis
        })
    }

    fn forget(&mut self) {
        self.table.clear();
        self.memories.iter_mut().for_each(Memory::forget);
    }
}

/// Ends the main search when a helper panics, so that the panic is passed on at once.
struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.request();
        }
    }
}
