//! Playing and reviewing from the atlas.

use lasca_rules::Position;
use lasca_search::{Analysis, DRAW_HORIZON, Engine, Limits, Line, draw_horizon};

use super::Atlas;

/// Near its edge the atlas knows no more than a short search does, so it replaces a search only if
/// its main line passes through so many entries.
const LEAST_ENTRIES: usize = 4;

impl Atlas {
    /// The same as [`Self::lines`] for a position with a choice, but only where the atlas sees further
    /// than a search would. It knows nothing of a draw that is near.
    pub fn deep_lines(&self, position: &Position) -> Option<Vec<Line>> {
        let (entry, _) = self.find(position)?;
        let is_deep = self.main_line(*position, entry.best()).1 >= LEAST_ENTRIES;
        (is_deep && draw_horizon(self.rules, position) == DRAW_HORIZON)
            .then(|| self.lines(position))
    }
}

/// An engine that searches only where the atlas has no deep lines.
pub(crate) struct WithBook {
    pub atlas: &'static Atlas,
    pub engine: Box<dyn Engine>,
}

impl Engine for WithBook {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let Some(mut lines) = self.atlas.deep_lines(position) else {
            return self.engine.think(position, limits, progress);
        };
        lines.truncate(limits.lines.max(1));
        Analysis { depth: lines[0].moves.len(), lines, ..Analysis::default() }
    }

    fn forget(&mut self) {
        self.engine.forget();
    }
}
