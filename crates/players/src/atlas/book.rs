//! Playing and reviewing from the atlas.

use lasca_rules::{Move, Position};
use lasca_search::{Analysis, DRAW_HORIZON, Engine, Limits, Line, draw_horizon};

use super::Atlas;

/// Near its edge the atlas knows no more than a short search does, so it replaces a search only if
/// its main line passes through so many entries.
const LEAST_ENTRIES: usize = 4;

impl Atlas {
    /// The same as [`Self::lines`] for a position with a choice, but only if the atlas sees further than
    /// a search would: after the best move, and after any that is `played`. It knows nothing of a draw that is near.
    pub fn deep_lines(&self, position: &Position, played: Option<Move>) -> Option<Vec<Line>> {
        let (entry, is_mirrored) = self.find(position)?;
        let played = played.map(|played| if is_mirrored { played.mirrored() } else { played });
        let wanted = entry.edges.iter().filter(|edge| Some(edge.played) == played);
        let is_deep = |edge| self.main_line(*position, edge).1 >= LEAST_ENTRIES;
        (wanted.chain([entry.best()]).all(is_deep)
            && draw_horizon(self.rules, position) == DRAW_HORIZON)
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
        let Some(mut lines) = self.atlas.deep_lines(position, None) else {
            return self.engine.think(position, limits, progress);
        };
        lines.truncate(limits.lines.max(1));
        Analysis { depth: lines[0].moves.len(), lines, ..Analysis::default() }
    }

    fn forget(&mut self) {
        self.engine.forget();
    }
}
