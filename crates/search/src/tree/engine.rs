use lasca_rules::{Position, Rules};
use web_time::Instant;

use super::{Tree, TreeSettings};
use crate::{Analysis, Engine, Evaluator, Limits, Line, Score};

/// The simulations before the first report.
const FIRST_REPORT: u64 = 256;

/// Tree search with an evaluator that answers at once.
#[derive(Clone, Debug)]
pub struct TreeEngine<E> {
    tree: Tree,
    evaluator: E,
}

impl<E: Evaluator> TreeEngine<E> {
    /// An engine that knows nothing yet.
    pub fn new(rules: Rules, evaluator: E, settings: TreeSettings) -> Self {
        Self { tree: Tree::new(rules, settings, Position::start()), evaluator }
    }

    fn analysis(&self, limits: &Limits) -> Analysis {
        let mut lines = self.tree.lines(limits.lines.max(1));
        if lines.is_empty() {
            // A drawn root is never expanded, but a runner with another draw rule still wants a move.
            let legal = self.tree.position().legal_moves(self.tree.rules.variant);
            lines.extend(
                legal.first().map(|&first| Line { score: Score::DRAW, moves: vec![first] }),
            );
        }
        let depth = lines.first().map_or(0, |line| line.moves.len());
        Analysis { lines, depth, nodes: self.tree.simulations() }
    }
}

impl<E: Evaluator + Send> Engine for TreeEngine<E> {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let started = Instant::now();
        self.tree.move_to(position);
        let most = limits.nodes.unwrap_or(u64::MAX).max(1);
        let mut next_report = FIRST_REPORT;
        loop {
            let budget = limits.next_check(self.tree.simulations());
            self.tree.search(&mut self.evaluator, budget);
            let done = self.tree.simulations();
            let is_stuck = done < budget && !(self.tree.is_full() && self.tree.make_room());
            if is_stuck || done >= most || limits.is_time_up(started) {
                return self.analysis(limits);
            }
            if done >= next_report {
                next_report += next_report / 2;
                let analysis = self.analysis(limits);
                if limits.has_had_enough(started, analysis.depth) {
                    return analysis;
                }
                progress(&analysis);
            }
        }
    }

    fn forget(&mut self) {
        self.tree.reset(Position::start());
    }
}
