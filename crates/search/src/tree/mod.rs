//! Resumable Monte Carlo tree search.

mod engine;
mod formulas;
mod node;
mod root;
mod tactical;

use lasca_rules::{Move, Position, Rules};

pub use engine::TreeEngine;
use node::{Node, Proof};
pub use root::RootMove;
pub use tactical::Tactical;

use crate::{Evaluator, Value};

/// Captures can recur without end, so a line this long counts as even and is not extended.
const MAX_DEPTH: usize = 200;
/// Choices of captures can branch into thousands of leaves. So far past its budget, a search values
/// them by the captures that it has tried.
const MAX_OVERRUN: u64 = 32;

/// How tree search behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TreeSettings {
    /// PUCT's weight on the policy against values seen so far.
    pub exploration: f32,
    /// The share of a node's value taken from its best move; the rest is the mean over its visits.
    pub minimax: f32,
    /// At this size a [`Tree`] is full, and a [`TreeEngine`] drops its least visited branches.
    /// That, or moving on, can take as much memory again.
    pub tree_bytes: usize,
}

impl Default for TreeSettings {
    fn default() -> Self {
        Self { exploration: 1.5, minimax: 0.85, tree_bytes: 256 << 20 }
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
    /// The position of each node that has children.
    positions: Vec<Position>,
    /// Where those two are copied to when the root moves on.
    spare: (Vec<Node>, Vec<Position>),
    root_position: Position,
    /// The descent in progress. It always starts with the root.
    path: Vec<usize>,
    /// The position of the childless node that the descent has reached, and its moves.
    leaf: Position,
    leaf_moves: Vec<Move>,
    /// That leaf has been handed out, and not yet expanded.
    is_waiting: bool,
    priors: Vec<f32>,
    leaves: u64,
    budget: u64,
}

impl Tree {
    /// A tree with only a root.
    pub fn new(rules: Rules, settings: TreeSettings, root: Position) -> Self {
        Self {
            rules,
            settings,
            nodes: vec![Node::new(None, 1.0)],
            positions: Vec::new(),
            spare: Default::default(),
            root_position: root,
            path: vec![0],
            leaf: root,
            leaf_moves: Vec::new(),
            is_waiting: false,
            priors: Vec::new(),
            leaves: 0,
            budget: 0,
        }
    }

    /// Drops every node and starts again from `root`.
    fn reset(&mut self, root: Position) {
        self.positions.clear();
        self.nodes.clear();
        self.nodes.push(Node::new(None, 1.0));
        self.set_root(0, root);
    }

    /// The position being searched.
    pub fn position(&self) -> &Position {
        &self.root_position
    }

    /// The leaves reached since the root last changed, whether evaluated or decided by the rules.
    pub fn leaves(&self) -> u64 {
        self.leaves
    }

    /// Descends to the next leaf, for [`Self::expand`]. Returns `None` once [`Self::leaves`] has
    /// reached `budget`, the root is proved, or the tree is full. A choice of captures that is
    /// being followed is finished first, so a search can run a little over its budget.
    /// Until a leaf is expanded, every call returns it again.
    pub fn next_leaf(&mut self, budget: u64) -> Option<Leaf<'_>> {
        if self.is_waiting {
            return Some(self.leaf());
        }
        self.budget = budget;
        loop {
            let root = self.root();
            let is_spent =
                self.leaves >= budget && self.path.len() == 1 && self.next_capture(root).is_none();
            if is_spent || root.proof.is_some() || self.is_full() {
                self.path.truncate(1);
                return None;
            }
            if self.descend() {
                self.is_waiting = true;
                return Some(self.leaf());
            }
            self.back_up();
        }
    }

    /// The leaf that [`Self::next_leaf`] has just handed out.
    pub fn leaf(&self) -> Leaf<'_> {
        Leaf { position: &self.leaf, moves: &self.leaf_moves }
    }

    /// Takes the evaluation of the leaf that [`Self::next_leaf`] has just handed out: `evaluate`
    /// returns its value and writes a logit for each of its moves.
    pub fn expand(&mut self, evaluate: impl FnOnce(Leaf<'_>, &mut [f32]) -> Value) {
        let id = self.last();
        self.is_waiting = false;
        self.priors.resize(self.leaf_moves.len(), 0.0);
        let value =
            evaluate(Leaf { position: &self.leaf, moves: &self.leaf_moves }, &mut self.priors);
        formulas::softmax(&mut self.priors);
        self.add_children(id, |priors, index| priors[index]);
        if !self.leaf_moves[0].is_capture() {
            // A node whose branches were dropped knows better than the evaluator does.
            let node = &mut self.nodes[id];
            node.set_estimate(if node.visits > 0 { node.value } else { value });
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
        &self.nodes[self.path[0]]
    }

    #[inline]
    fn last(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    #[inline]
    fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.positions)
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.bytes() >= self.settings.tree_bytes
    }

    fn set_root(&mut self, id: usize, position: Position) {
        self.path.clear();
        self.path.push(id);
        (self.root_position, self.leaves, self.is_waiting) = (position, 0, false);
    }

    /// Extends the path to a node that needs evaluating (true) or has a value already (false).
    #[inline]
    fn descend(&mut self) -> bool {
        let (mut id, mut parent) = (self.last(), None);
        loop {
            let node = &self.nodes[id];
            if node.proof.is_some() || self.path.len() > MAX_DEPTH {
                return false;
            }
            if node.child_count == 0 {
                self.leaf =
                    parent.map_or(self.root_position, |parent: usize| self.positions[parent]);
                if let Some(played) = node.played.filter(|_| parent.is_some()) {
                    self.leaf.play(played);
                }
                self.leaf_moves.clear();
                self.leaf.for_each_move(self.rules.variant, |legal| self.leaf_moves.push(legal));
                match self.leaf_moves.len() {
                    0 => self.nodes[id].prove(Proof::Loss(0)),
                    _ if self.rules.plies_to_draw(&self.leaf) == 0 => {
                        self.nodes[id].prove(Proof::Draw)
                    }
                    1 => self.add_children(id, |_, _| 1.0),
                    // Every capture is about to be tried, so only at the root is a policy worth its cost.
                    n if self.leaf_moves[0].is_capture() && self.path.len() > 1 => {
                        self.add_children(id, |_, _| 1.0 / n as f32)
                    }
                    _ => return true,
                }
            } else {
                (id, parent) = (self.select(node), Some(node.position as usize));
                self.path.push(id);
            }
        }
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

    /// A child that must be visited before this node has a value: a forced move or a capture.
    #[inline]
    fn next_capture(&self, node: &Node) -> Option<usize> {
        if node.visits > 0 {
            return None;
        }
        node.children().find(|&child| self.nodes[child].visits == 0)
    }

    /// Gives a node the leaf's position and moves.
    #[inline]
    fn add_children(&mut self, id: usize, prior: impl Fn(&[f32], usize) -> f32) {
        let (position, first_child) = (self.positions.len() as u32, self.nodes.len() as u32);
        let node = &mut self.nodes[id];
        (node.position, node.first_child, node.child_count) =
            (position, first_child, self.leaf_moves.len() as u16);
        self.positions.push(self.leaf);
        let child =
            |(index, &played): (usize, &Move)| Node::new(Some(played), prior(&self.priors, index));
        self.nodes.extend(self.leaf_moves.iter().enumerate().map(child));
    }

    /// Carries the last node's value up the path, as far as a capture with more to try.
    #[inline]
    fn back_up(&mut self) {
        self.leaves += 1;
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
                    && self.leaves <= self.budget.saturating_add(MAX_OVERRUN) =>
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
