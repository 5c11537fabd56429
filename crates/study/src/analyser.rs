use lasca_players::{EngineSpec, SearchKind};
use lasca_rules::{Position, Rules};
use lasca_search::{Analysis, Engine, Limits, Line, Proving};

/// A line is carried on to this many plies, unless the game ends sooner.
const LINE_PLIES: usize = 16;
/// The nodes of each search that carries a line on.
const EXTENSION_NODES: u64 = 2000;

/// An engine for study. It keeps its table from position to position, has the solver beside it in
/// endings, and carries on lines that the table has lost the ends of.
pub struct Analyser {
    rules: Rules,
    engine: Proving,
    /// Tree search has its lines whole, and would lose its tree by searching their ends.
    extends_lines: bool,
}

impl Analyser {
    /// An analyser that knows nothing yet, sized for searches within `limits`.
    pub fn new(engine_spec: &EngineSpec, rules: Rules, limits: &Limits) -> Self {
        let engine = Proving::new(rules, engine_spec.engine(rules, limits));
        Self { rules, engine, extends_lines: engine_spec.kind == SearchKind::AlphaBeta }
    }

    /// Searches a position, and reports to `progress` as its opinion deepens.
    pub fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let mut analysis = self.engine.think(position, limits, progress);
        if self.extends_lines && !limits.stop.is_requested() {
            // A slow network must not spend longer on the lines than on the search.
            let nodes = EXTENSION_NODES.min(analysis.nodes / 100);
            analysis.lines.iter_mut().for_each(|line| self.extend(position, line, nodes));
        }
        analysis
    }

    /// The best lines as the search alone has them.
    pub(crate) fn search(&mut self, position: &Position, limits: &Limits) -> Vec<Line> {
        self.engine.think(position, limits, &mut |_| {}).lines
    }

    fn extend(&mut self, position: &Position, line: &mut Line, nodes: u64) {
        let mut end = line.moves.iter().fold(*position, |at, &played| at.after(played));
        while line.moves.len() < LINE_PLIES && self.rules.outcome(&end).is_none() {
            for played in self.search(&end, &Limits::nodes(nodes)).swap_remove(0).moves {
                line.moves.push(played);
                end.play(played);
            }
        }
    }
}
