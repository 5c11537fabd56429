//! Which move to try next.

use std::ops::Range;

use lasca_rules::{Move, Position, Variant};

use super::history::{History, MoveKind};

const PRIORITY_PER_JUMP: i32 = 2400;
const PRIORITY_OF_HINT: i32 = 1 << 16;
const INDEX_BITS: u32 = 14;

/// The moves of every node on the current line, one node after another, so that no node allocates.
/// A node's moves are a range of places in it.
#[derive(Debug)]
pub(super) struct MoveStack {
    /// In legal order.
    moves: Vec<Move>,
    /// A priority in the high bits and a legal index in the low ones, sorted as far as is needed.
    order: Vec<i32>,
    history: History,
}

impl MoveStack {
    pub(super) fn new() -> Self {
        Self { moves: Vec::new(), order: Vec::new(), history: History::new() }
    }

    #[inline]
    pub(super) fn push(&mut self, position: &Position, variant: Variant) -> Range<usize> {
        let first = self.moves.len();
        position.for_each_move(variant, |legal| self.moves.push(legal));
        first..self.moves.len()
    }

    #[inline]
    pub(super) fn pop(&mut self, node: &Range<usize>) {
        self.moves.truncate(node.start);
    }

    #[inline]
    pub(super) fn get(&self, node: &Range<usize>, legal_index: usize) -> Move {
        self.moves[node.start + legal_index]
    }

    /// Gives each move a priority. `hint` is the legal index of the best move last time.
    #[inline]
    pub(super) fn rank(
        &mut self,
        node: &Range<usize>,
        position: &Position,
        previous: MoveKind,
        hint: Option<u8>,
    ) {
        if self.order.len() < node.end {
            self.order.resize(node.end, 0);
        }
        for (index, (slot, &played)) in
            self.order[node.clone()].iter_mut().zip(&self.moves[node.clone()]).enumerate()
        {
            let priority = self.history.get(previous, MoveKind::new(position, played))
                + PRIORITY_PER_JUMP * played.jumps() as i32
                + PRIORITY_OF_HINT * i32::from(hint.map(usize::from) == Some(index));
            *slot = priority << INDEX_BITS | index as i32;
        }
    }

    /// The legal index of the most promising move, after `tried` others.
    #[inline]
    pub(super) fn pick(&mut self, node: &Range<usize>, tried: usize) -> usize {
        let (top, rest) =
            self.order[node.start + tried..node.end].split_first_mut().expect("a move is left");
        for other in rest {
            (*top, *other) = ((*top).max(*other), (*top).min(*other));
        }
        legal_index(*top)
    }

    /// The priority of the move that was picked after `tried` others.
    #[inline]
    pub(super) fn priority(&self, node: &Range<usize>, tried: usize) -> i32 {
        self.order[node.start + tried] >> INDEX_BITS
    }

    /// Credits the move picked after `tried` others with a cut-off, and debits those others.
    #[inline]
    pub(super) fn reward(
        &mut self,
        node: &Range<usize>,
        position: &Position,
        previous: MoveKind,
        tried: usize,
        depth: i32,
    ) {
        let bonus = 48 * depth.min(15);
        for place in 0..=tried {
            let played = self.get(node, legal_index(self.order[node.start + place]));
            self.history.add(
                previous,
                MoveKind::new(position, played),
                if place == tried { bonus } else { -2 * bonus },
            );
        }
    }
}

#[inline]
fn legal_index(entry: i32) -> usize {
    entry as usize % (1 << INDEX_BITS)
}
