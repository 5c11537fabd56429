//! Best-first minimax: a simulation values every child of its leaf.
//!
//! Each expansion gives a node a value from a search, so the whole tree can be learnt from. This is
//! close to Descent (Cohen-Solal, 2020), with a bonus for exploration.

use lasca_rules::Position;

use super::node::{Node, Proof};
use super::{Leaf, MAX_DEPTH, Tree, formulas};
use crate::Value;

/// Captures can recur without end and branch widely. An expansion that has added so many nodes
/// follows no more of them, and has the positions evaluated as they stand.
const MAX_NEW_NODES: usize = 160;

impl Tree {
    /// Descends to a leaf and gives it children. If none needs evaluating, it also backs up.
    #[inline]
    pub(super) fn simulate_best_first(&mut self) {
        let mut node = self.root();
        while node.child_count > 0 && node.proof.is_none() {
            let children = node.children();
            let first = children.start;
            let index =
                formulas::best_first(node, &self.nodes[children], self.settings.exploration);
            self.path.push(first + index);
            node = &self.nodes[first + index];
        }
        if node.proof.is_none() && self.path.len() <= MAX_DEPTH {
            let (id, position) = (self.last(), self.last_position());
            match self.rules.outcome(&position) {
                Some(outcome) => self.nodes[id].prove(Proof::of(outcome)),
                None => self.grow(id, &position, self.nodes.len() + MAX_NEW_NODES),
            }
        }
        if self.waiting.is_empty() {
            self.back_up_minimax();
        }
    }

    #[inline]
    pub(super) fn expand_best_first(
        &mut self,
        mut evaluate: impl FnMut(Leaf<'_>, &mut [f32]) -> Value,
    ) {
        for (id, position) in &self.waiting {
            self.nodes[*id].set_estimate(evaluate(Leaf { position, moves: &[] }, &mut []));
        }
        self.waiting.clear();
        self.back_up_minimax();
    }

    /// Gives a node its children, and likewise each child that has a capture to make, until the tree
    /// has `most_nodes`. The other children are proved, or wait for an evaluation.
    fn grow(&mut self, id: usize, position: &Position, most_nodes: usize) {
        let first_child = self.nodes.len();
        position.for_each_move(self.rules.variant, |legal| self.nodes.push(Node::visited(legal)));
        self.adopt(id, position, first_child);
        for child in first_child..self.nodes.len() {
            let mut next = *position;
            next.play(self.nodes[child].played.expect("only a root has no move"));
            match self.rules.outcome(&next) {
                Some(outcome) => self.nodes[child].prove(Proof::of(outcome)),
                None if next.must_capture() && self.nodes.len() < most_nodes => {
                    self.grow(child, &next, most_nodes);
                }
                None => self.waiting.push((child, next)),
            }
        }
        self.grown.push(id);
    }

    /// Values the nodes that have just been given children, and then those on the path.
    #[inline]
    fn back_up_minimax(&mut self) {
        self.simulations += 1;
        for place in 0..self.grown.len() {
            self.take_best_child(self.grown[place]);
        }
        self.grown.clear();
        let leaf = self.last();
        self.nodes[leaf].visits += 1;
        while self.path.len() > 1 {
            self.path.pop();
            let id = self.last();
            self.take_best_child(id);
            self.nodes[id].visits += 1;
        }
    }

    #[inline]
    fn take_best_child(&mut self, id: usize) {
        let children = &self.nodes[self.nodes[id].children()];
        let (value, has_proof) = formulas::minimax(children);
        match has_proof.then(|| formulas::proof(children)).flatten() {
            Some(proof) => self.nodes[id].prove(proof),
            None => self.nodes[id].value = value,
        }
    }
}
