use lasca_players::{Atlas, opening_name};
use lasca_rules::{Naming, Position};
use lasca_search::Line;
use serde::Serialize;

use super::LineView;

/// What the atlas says of a move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AtlasMove {
    /// Its chances and its main line.
    #[serde(flatten)]
    pub line: LineView,
    /// The opening that it completes, if that has a name.
    pub name: Option<&'static str>,
}

impl AtlasMove {
    /// Every legal move, best first, or none if the atlas ends before this position.
    pub fn all(atlas: &Atlas, naming: Naming, position: &Position) -> Vec<Self> {
        let describe = |line: &Line| Self {
            line: LineView::new(naming, position, line),
            name: opening_name([position.after(line.moves[0])]),
        };
        atlas.lines(position).iter().map(describe).collect()
    }
}
