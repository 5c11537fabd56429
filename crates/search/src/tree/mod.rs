//! Resumable Monte Carlo tree search.

mod engine;
mod formulas;
mod node;
mod root;

use lasca_rules::{Move, Position, Rules};

pub use engine::TreeEngine;
use node::{Node, Proof};
pub use root::RootMove;

use crate::{Evaluator, Value};

/// Captures can recur without end, so a line this long counts as even and is not extended.
const MAX_DEPTH: usize = 200;

/// How tree search behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TreeSettings {
    /// PUCT's weight on the policy against values seen so far.
    pub exploration: f32,
    /// The share of a node's value taken from its best move; the rest is the mean over its visits.
    pub minimax: f32,
    /// The search ends when the tree has grown to this size.
    pub tree_bytes: usize,
}

impl Default for TreeSettings {
    fn default() -> Self {
        Self {
            exploration: crate::knob(0, 1.0),
            minimax: crate::knob(1, 0.6),
            tree_bytes: 256 << 20,
        }
    }
}

/// A position that the search needs evaluated. It always has a choice of moves.
#[derive(Clone, Copy, Debug)]
pub struct Leaf<'a> {
    /// The position.
    pub position: &'a Position,
    /// Its legal moves.
    pub moves: &'a [Move],
}

/// A search tree that hands out one leaf at a time and waits for its evaluation.
///
/// Forced moves are played through, every choice of captures is followed to a quiet position
/// before its value is used, and proved results are backed up.
#[derive(Clone, Debug)]
pub struct Tree {
    rules: Rules,
    settings: TreeSettings,
    nodes: Vec<Node>,
    /// The descent in progress. It always starts with the root.
    path: Vec<(usize, Position)>,
    leaf_moves: Vec<Move>,
    priors: Vec<f32>,
    leaves: u64,
}

impl Tree {
    /// A tree with only a root.
    pub fn new(rules: Rules, settings: TreeSettings, root: Position) -> Self {
        let (nodes, path) = (vec![Node::new(None, 1.0)], vec![(0, root)]);
        Self { rules, settings, nodes, path, leaf_moves: Vec::new(), priors: Vec::new(), leaves: 0 }
    }

    /// Drops every node and starts again from `root`.
    pub fn reset(&mut self, root: Position) {
        self.nodes.clear();
        self.nodes.push(Node::new(None, 1.0));
        self.set_root(0, root);
    }

    /// The position being searched.
    pub fn position(&self) -> &Position {
        &self.path[0].1
    }

    /// The leaves reached since the root last changed, whether evaluated or decided by the rules.
    pub fn leaves(&self) -> u64 {
        self.leaves
    }

    /// Descends to the next leaf, for [`Self::expand`]. Returns `None` once [`Self::leaves`] has
    /// reached `budget`, the root is proved, or the tree is full. A capture that is being followed
    /// is finished first, so a search can run a little over its budget.
    pub fn next_leaf(&mut self, budget: u64) -> Option<Leaf<'_>> {
        loop {
            let (id, position) = self.path.last().expect("the root stays on the path");
            let (id, node) = (*id, &self.nodes[*id]);
            let is_spent =
                self.leaves >= budget && self.path.len() == 1 && self.next_capture(node).is_none();
            if is_spent
                || size_of_val(&*self.nodes) >= self.settings.tree_bytes
                || self.root().proof.is_some()
            {
                self.path.truncate(1);
                return None;
            }
            if node.proof.is_some() || self.path.len() > MAX_DEPTH {
                self.back_up();
            } else if node.child_count > 0 {
                let child = self.select(node);
                let next = position.after(self.nodes[child].played.expect("a child has a move"));
                self.path.push((child, next));
            } else {
                self.leaf_moves.clear();
                position.for_each_move(self.rules.variant, |legal| self.leaf_moves.push(legal));
                match self.leaf_moves.len() {
                    0 => self.nodes[id].prove(Proof::Loss(0)),
                    _ if self.rules.plies_to_draw(position) == 0 => {
                        self.nodes[id].prove(Proof::Draw)
                    }
                    1 => self.add_children(id, &[1.0]),
                    _ => break,
                }
            }
        }
        Some(Leaf { position: &self.path[self.path.len() - 1].1, moves: &self.leaf_moves })
    }

    /// Takes the evaluation of the leaf that [`Self::next_leaf`] has just handed out.
    pub fn expand(&mut self, evaluate: impl FnOnce(Leaf<'_>, &mut [f32]) -> Value) {
        let (id, position) = &self.path[self.path.len() - 1];
        let (id, mut priors) = (*id, std::mem::take(&mut self.priors));
        priors.resize(self.leaf_moves.len(), 0.0);
        let value = evaluate(Leaf { position, moves: &self.leaf_moves }, &mut priors);
        formulas::softmax(&mut priors);
        self.add_children(id, &priors);
        self.priors = priors;
        if !self.leaf_moves[0].is_capture() || crate::knob(2, 1.0) == 0.0 {
            (self.nodes[id].estimate, self.nodes[id].value) = (Some(value), value);
            self.back_up();
        }
    }

    /// Searches until [`Self::next_leaf`] would return `None`, evaluating each leaf at once.
    pub fn search(&mut self, evaluator: &mut impl Evaluator, budget: u64) {
        while self.next_leaf(budget).is_some() {
            self.expand(|leaf, logits| evaluator.evaluate(leaf.position, leaf.moves, logits));
        }
    }

    #[inline]
    fn root(&self) -> &Node {
        &self.nodes[self.path[0].0]
    }

    fn set_root(&mut self, id: usize, position: Position) {
        self.path.clear();
        self.path.push((id, position));
        self.leaves = 0;
    }

    #[inline]
    fn select(&self, node: &Node) -> usize {
        self.next_capture(node).unwrap_or_else(|| {
            node.children().start
                + formulas::puct(node, &self.nodes[node.children()], self.settings.exploration)
        })
    }

    /// A child that must be visited before this node has a value: a forced move or a capture.
    #[inline]
    fn next_capture(&self, node: &Node) -> Option<usize> {
        if node.estimate.is_some() || node.proof.is_some() {
            return None;
        }
        node.children().find(|&child| self.nodes[child].visits == 0)
    }

    #[inline]
    fn add_children(&mut self, id: usize, priors: &[f32]) {
        self.nodes[id].first_child = self.nodes.len() as u32;
        self.nodes[id].child_count = priors.len() as u16;
        let children = self.leaf_moves.iter().zip(priors);
        self.nodes.extend(children.map(|(&played, &prior)| Node::new(Some(played), prior)));
    }

    /// Carries the last node's value up the path, as far as a capture with more to try.
    #[inline]
    fn back_up(&mut self) {
        self.leaves += 1;
        let mut child = self.path[self.path.len() - 1].0;
        self.nodes[child].visits += 1;
        while self.path.len() > 1 {
            self.path.pop();
            let id = self.path[self.path.len() - 1].0;
            let mut node = self.nodes[id];
            let children = &self.nodes[node.children()];
            match self.nodes[child].proof.and_then(|_| formulas::proof(children)) {
                Some(proof) => node.prove(proof),
                None if self.next_capture(&node).is_some() => return,
                None => {
                    node.value = formulas::backup(node.estimate, children, self.settings.minimax)
                }
            }
            node.visits += 1;
            (self.nodes[id], child) = (node, id);
        }
    }
}
