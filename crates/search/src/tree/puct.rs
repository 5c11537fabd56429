//! PUCT: a simulation values one leaf, and a policy says which move to try next.
//!
//! Forced moves are played through, and every move of a choice of captures is tried before the
//! choice has a value.

use lasca_rules::Position;

use super::node::{Node, Proof};
use super::{Leaf, MAX_DEPTH, Tree, formulas};
use crate::Value;

/// Choices of captures can branch into thousands of leaves. So far past its budget, a search values
/// them by the captures that it has tried.
const MAX_OVERRUN: u64 = 32;

impl Tree {
    /// Extends the path to a node that needs evaluating, or backs up from one that has a value.
    #[inline]
    pub(super) fn simulate_puct(&mut self) {
        loop {
            let id = self.last();
            let node = &self.nodes[id];
            if node.proof.is_some() || self.path.len() > MAX_DEPTH {
                return self.back_up_puct();
            }
            if node.child_count > 0 {
                self.path.push(self.select(node));
                continue;
            }
            let leaf = self.last_position();
            if let Some(outcome) = self.rules.outcome(&leaf) {
                self.nodes[id].prove(Proof::of(outcome));
                continue;
            }
            self.leaf_moves.clear();
            leaf.for_each_move(self.rules.variant, |legal| self.leaf_moves.push(legal));
            let count = self.leaf_moves.len();
            // Every capture is about to be tried, so only at the root is a policy worth its cost.
            if count > 1 && (!self.leaf_moves[0].is_capture() || self.path.len() == 1) {
                return self.waiting.push((id, leaf));
            }
            self.priors.clear();
            self.priors.resize(count, 1.0 / count as f32);
            self.add_children(id, &leaf);
        }
    }

    #[inline]
    pub(super) fn expand_puct(&mut self, mut evaluate: impl FnMut(Leaf<'_>, &mut [f32]) -> Value) {
        let Some((id, position)) = self.waiting.pop() else { return };
        self.priors.resize(self.leaf_moves.len(), 0.0);
        let value =
            evaluate(Leaf { position: &position, moves: &self.leaf_moves }, &mut self.priors);
        formulas::softmax(&mut self.priors);
        self.add_children(id, &position);
        if !self.leaf_moves[0].is_capture() {
            // A node whose branches were dropped knows better than the evaluator does.
            let node = &mut self.nodes[id];
            node.set_estimate(if node.visits > 0 { node.value } else { value });
            self.back_up_puct();
        }
    }

    /// A child that must be visited before this node has a value: a forced move or a capture.
    #[inline]
    pub(super) fn next_capture(&self, node: &Node) -> Option<usize> {
        if node.visits > 0 {
            return None;
        }
        node.children().find(|&child| self.nodes[child].visits == 0)
    }

    #[inline]
    fn select(&self, node: &Node) -> usize {
        let children = node.children();
        if children.len() == 1 {
            return children.start;
        }
        let by_puct = || {
            children.start + formulas::puct(node, &self.nodes[children], self.settings.exploration)
        };
        self.next_capture(node).unwrap_or_else(by_puct)
    }

    /// Gives a node a child for each of the leaf's moves, with its prior.
    #[inline]
    fn add_children(&mut self, id: usize, position: &Position) {
        let (first_child, moves) = (self.nodes.len(), self.leaf_moves.iter().zip(&self.priors));
        self.nodes.extend(moves.map(|(&played, &prior)| Node::new(Some(played), prior)));
        self.adopt(id, position, first_child);
    }

    /// Carries the last node's value up the path, as far as a capture with more to try.
    #[inline]
    fn back_up_puct(&mut self) {
        self.simulations += 1;
        let mut child = self.last();
        self.nodes[child].visits += 1;
        while self.path.len() > 1 {
            self.path.pop();
            let id = self.last();
            let (node, children) = (&self.nodes[id], &self.nodes[self.nodes[id].children()]);
            match self.nodes[child].proof.and_then(|_| formulas::proof(children)) {
                Some(proof) => self.nodes[id].prove(proof),
                None if children.len() == 1 => {
                    self.nodes[id].value = children[0].value.for_opponent()
                }
                None if self.next_capture(node).is_some()
                    && self.simulations <= self.budget.saturating_add(MAX_OVERRUN) =>
                {
                    return;
                }
                None => {
                    self.nodes[id].value =
                        formulas::backup(node.estimate(), children, self.settings.minimax)
                }
            }
            self.nodes[id].visits += 1;
            child = id;
        }
    }
}
