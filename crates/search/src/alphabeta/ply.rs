//! What a node knows of the line that led to it.

use lasca_rules::{Move, Position};

use super::history::MoveKind;
use super::lazy::LazyFeatures;

/// Captures can recur without end, so a line this long counts as even.
pub(super) const MAX_PLY: usize = 200;

/// Where a node stands: how far below the root, and after which moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ply {
    pub height: u16,
    pub previous: MoveKind,
    pub lazy: Option<LazyFeatures>,
}

impl Ply {
    pub(super) const ROOT: Self = Self { height: 0, previous: MoveKind::NONE, lazy: None };

    #[inline(always)]
    pub(super) fn after(self, position: &Position, played: Move) -> Self {
        Self {
            height: self.height + 1,
            previous: MoveKind::new(position, played),
            lazy: self.lazy.map(|lazy| lazy.after(position, played)),
        }
    }
}

/// The keys of the quiet positions on the current line, by height.
#[derive(Debug)]
pub(super) struct Path([u64; MAX_PLY]);

impl Path {
    pub(super) fn new() -> Self {
        Self([0; MAX_PLY])
    }

    /// Records a quiet position, and says whether the line has been there before.
    ///
    /// No rule draws a repeated position, but a side that can do better need not repeat it.
    #[inline]
    pub(super) fn revisits(&mut self, position: &Position, ply: Ply) -> bool {
        let (key, height) = (position.key(), usize::from(ply.height));
        self.0[height] = key;
        let reversible = height.min(position.quiet_plies().into());
        (2..=reversible / 2).any(|moves| self.0[height - 2 * moves] == key)
    }
}

#[cfg(test)]
mod tests {
    use lasca_rules::Variant;

    use super::*;

    #[test]
    fn a_line_revisits_a_position_once_both_sides_have_gone_back() {
        let (mut position, mut ply) = ("a1W g7B w 9".parse::<Position>().unwrap(), Ply::ROOT);
        let mut path = Path::new();
        for text in ["a1-b2", "g7-f6", "b2-c1", "f6-g7", "c1-b2", "g7-f6"] {
            assert_eq!(path.revisits(&position, ply), ply.height == 5, "before {text}");
            let moves = position.legal_moves(Variant::Classic);
            let played = *moves.iter().find(|legal| legal.to_string() == text).unwrap();
            (ply, position) = (ply.after(&position, played), position.after(played));
        }
    }
}
