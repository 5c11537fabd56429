//! Playing from the atlas.

use lasca_rules::Position;
use lasca_search::{Analysis, Engine, Limits};

use super::Atlas;

/// Near its edge the atlas knows no more than a short search does, so a move is played from it only
/// if its main line passes through so many entries.
const LEAST_ENTRIES: usize = 4;

/// An engine that searches only where the atlas has no well-founded move.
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
        let found = self.atlas.find(position);
        let passed = found.map_or(0, |(entry, _)| self.atlas.main_line(*position, entry.best()).1);
        if passed < LEAST_ENTRIES {
            return self.engine.think(position, limits, progress);
        }
        let lines =
            Vec::from_iter(self.atlas.lines(position).into_iter().take(limits.lines.max(1)));
        Analysis { depth: lines[0].moves.len(), lines, ..Analysis::default() }
    }

    fn forget(&mut self) {
        self.engine.forget();
    }
}
