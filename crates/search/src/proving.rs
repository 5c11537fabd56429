//! Analysis with the solver beside it.

use std::sync::OnceLock;
use std::thread;

use lasca_rules::{Outcome, Position, Rules};

use crate::limits::StopOnDrop;
use crate::{Analysis, Engine, Limits, Line, Score, Solution, solve};

/// With more columns than this, the solver seldom sees as far as the search does.
const MOST_COLUMNS: usize = 8;

/// An engine whose best line in an ending gives way to the solver's, once that proves a win or loss.
///
/// A search prunes lines that look bad, and many wins in an ending begin with one. The solver prunes
/// nothing. It runs on a further thread, within the same time and as many nodes, so this suits
/// analysis and not a match.
pub struct Proving {
    rules: Rules,
    engine: Box<dyn Engine>,
}

impl Proving {
    /// Puts the solver beside an engine that plays by these rules.
    pub fn new(rules: Rules, engine: Box<dyn Engine>) -> Self {
        Self { rules, engine }
    }
}

impl Engine for Proving {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        // A depth bounds the search but not the solver, whose result would then depend on timing.
        if position.occupied().len() > MOST_COLUMNS || limits.depth.is_some() {
            return self.engine.think(position, limits, progress);
        }
        let (rules, proof) = (self.rules, OnceLock::new());
        let with_proof = |mut analysis: Analysis| {
            if let Some(Some(proved)) = proof.get() {
                lead_with(&mut analysis, proved);
            }
            analysis
        };
        // With a node limit the solver runs its course, so that the answer is the same everywhere.
        let is_counted = limits.nodes.is_some();
        let own = if is_counted { limits.clone() } else { Limits::default() };
        let prove =
            || proof.get_or_init(|| solve(rules, position, &own).and_then(|it| line(position, it)));
        // WebAssembly has no threads, so there the solver follows the search.
        if cfg!(target_family = "wasm") {
            let analysis = self.engine.think(position, limits, progress);
            is_counted.then(prove);
            return with_proof(analysis);
        }
        let analysis = thread::scope(|scope| {
            scope.spawn(prove);
            let report = &mut |so_far: &Analysis| progress(&with_proof(so_far.clone()));
            let _end_solver = (!is_counted).then(|| StopOnDrop(&own.stop));
            self.engine.think(position, limits, report)
        });
        with_proof(analysis)
    }

    fn forget(&mut self) {
        self.engine.forget();
    }
}

fn line(position: &Position, solution: Solution) -> Option<Line> {
    let loss = Score::loss_in(solution.line.len());
    let score = if solution.outcome == Outcome::Win(position.mover()) { -loss } else { loss };
    (!solution.line.is_empty()).then_some(Line { score, moves: solution.line })
}

/// Puts a proved line first. No other move can do better, whatever the search made of it.
fn lead_with(analysis: &mut Analysis, proved: &Line) {
    let count = analysis.lines.len();
    analysis.lines.retain(|line| line.moves[0] != proved.moves[0]);
    analysis.lines.iter_mut().for_each(|line| line.score = line.score.min(proved.score));
    analysis.lines.insert(0, proved.clone());
    analysis.lines.truncate(count);
}
