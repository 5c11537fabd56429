//! Resumable Monte Carlo tree search.

mod best_first;
mod engine;
mod formulas;
mod node;
mod puct;
mod reuse;
mod root;

use lasca_rules::{Move, Position, Rules};
use serde::{Deserialize, Serialize};

use crate::{Evaluator, Value};
pub use engine::TreeEngine;
use node::Node;
pub use root::{RootMove, SideNode};

/// Captures can recur without end, so a line this long is not extended.
const MAX_DEPTH: usize = 200;

/// What one simulation does at the leaf that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TreeKind {
    /// Values every child of the leaf, and backs up by minimax. It needs no policy.
    BestFirst,
    /// Values the leaf alone, and lets a policy choose among untried moves, as AlphaZero does.
    Puct,
}

/// How tree search behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TreeSettings {
    /// The kind of simulation.
    pub kind: TreeKind,
    /// The weight of the bonus for moves with few visits, against their values.
    pub exploration: f32,
    /// Under PUCT, the share of a node's value taken from its best move; the rest is the mean over
    /// its visits.
    pub minimax: f32,
    /// At this size a [`Tree`] is full, and a [`TreeEngine`] drops its least visited branches.
    /// That, or moving on, can take as much memory again.
    pub tree_bytes: usize,
}

impl TreeSettings {
    /// The default for [`Self::tree_bytes`].
    pub const TREE_BYTES: usize = 256 << 20;

    /// The settings with which a kind of search plays best.
    pub fn new(kind: TreeKind) -> Self {
        let exploration = match kind {
            TreeKind::BestFirst => 0.2,
            TreeKind::Puct => 1.5,
        };
        Self { kind, exploration, minimax: 0.85, tree_bytes: Self::TREE_BYTES }
    }
}

/// A position that the search needs evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Leaf<'a> {
    /// The position.
    pub position: &'a Position,
    /// Its legal moves if the search wants their logits, and otherwise none.
    pub moves: &'a [Move],
}

/// A search tree that hands out leaves and waits for their evaluations.
///
/// Captures are followed to quiet positions before a value is used, and proved results are backed up.
#[derive(Clone, Debug)]
pub struct Tree {
    rules: Rules,
    settings: TreeSettings,
    nodes: Vec<Node>,
    /// The position of each node that has children.
    positions: Vec<Position>,
    /// Where those two are copied to when the tree is compacted.
    spare: (Vec<Node>, Vec<Position>),
    root_position: Position,
    /// The descent in progress. It always starts with the root.
    path: Vec<usize>,
    /// The nodes that wait for an evaluation, with their positions.
    waiting: Vec<(usize, Position)>,
    /// Under best-first search, the nodes that the expansion gave children, each after its descendants.
    grown: Vec<usize>,
    /// Under PUCT, the moves of the one waiting node, and their logits or priors.
    leaf_moves: Vec<Move>,
    priors: Vec<f32>,
    simulations: u64,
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
            waiting: Vec::new(),
            grown: Vec::new(),
            leaf_moves: Vec::new(),
            priors: Vec::new(),
            simulations: 0,
            budget: 0,
        }
    }

    /// The position being searched.
    pub fn position(&self) -> &Position {
        &self.root_position
    }

    /// The simulations that have been finished since the root last changed.
    pub fn simulations(&self) -> u64 {
        self.simulations
    }

    /// Searches until some [leaves](Self::leaves) need evaluating, and says whether any do. None do
    /// once [`Self::simulations`] has reached `budget`, the root is proved, or the tree is full.
    ///
    /// PUCT first finishes a choice of captures that it is following, so it can run a little over
    /// its budget. Until the leaves are [expanded](Self::expand), another call changes nothing.
    #[inline]
    pub fn find_leaves(&mut self, budget: u64) -> bool {
        self.budget = budget;
        while self.waiting.is_empty() {
            let root = self.root();
            let is_spent = self.simulations >= budget
                && self.path.len() == 1
                && self.next_capture(root).is_none();
            if is_spent || root.proof.is_some() || self.is_full() {
                self.path.truncate(1);
                return false;
            }
            match self.settings.kind {
                TreeKind::BestFirst => self.simulate_best_first(),
                TreeKind::Puct => self.simulate_puct(),
            }
        }
        true
    }

    /// The leaves that [`Self::find_leaves`] has found: one under PUCT, and often several otherwise.
    pub fn leaves(&self) -> impl ExactSizeIterator<Item = Leaf<'_>> {
        self.waiting.iter().map(|(_, position)| Leaf { position, moves: &self.leaf_moves })
    }

    /// Takes the evaluation of each of the [leaves](Self::leaves) in order: `evaluate` returns its
    /// value and writes a logit for each of its moves.
    #[inline]
    pub fn expand(&mut self, evaluate: impl FnMut(Leaf<'_>, &mut [f32]) -> Value) {
        match self.settings.kind {
            TreeKind::BestFirst => self.expand_best_first(evaluate),
            TreeKind::Puct => self.expand_puct(evaluate),
        }
    }

    /// Searches until [`Self::find_leaves`] would find none, evaluating each leaf at once.
    pub fn search(&mut self, evaluator: &mut impl Evaluator, budget: u64) {
        while self.find_leaves(budget) {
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

    /// The position of the last node on the path.
    #[inline]
    fn last_position(&self) -> Position {
        let [.., parent, id] = self.path[..] else { return self.root_position };
        let mut position = self.positions[self.nodes[parent].position as usize];
        position.play(self.nodes[id].played.expect("only a root has no move"));
        position
    }

    /// Makes the nodes from `first_child` to the end the children of a node.
    #[inline]
    fn adopt(&mut self, id: usize, position: &Position, first_child: usize) {
        let child_count = (self.nodes.len() - first_child) as u16;
        let node = &mut self.nodes[id];
        (node.position, node.first_child, node.child_count) =
            (self.positions.len() as u32, first_child as u32, child_count);
        self.positions.push(*position);
    }

    #[inline]
    fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.positions)
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.bytes() >= self.settings.tree_bytes
    }
}
