//! What happens at the root: noise before a search, and results after it.

use std::iter;

use lasca_rules::{Move, Position};
use rand::RngExt;
use rand_distr::{Distribution, Gamma};

use super::{Node, Tree, formulas};
use crate::{Line, Rng, Value};

/// What the search found out about one move at the root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RootMove {
    /// Its place among the legal moves.
    pub index: usize,
    /// The move.
    pub played: Move,
    /// Its worth to the side that plays it, unless it was never tried.
    pub value: Option<Value>,
}

/// A quiet position below the root whose moves the search has compared.
#[derive(Clone, Copy, Debug)]
pub struct SideNode<'a> {
    /// The way from the root, as each move's place among the legal ones.
    pub path: &'a [u16],
    /// The position.
    pub position: &'a Position,
    /// Its value from the search.
    pub value: Value,
    /// The place of its best move among the legal ones.
    pub best: u16,
}

impl Tree {
    /// Replaces a `share` of the root's priors with noise from a flat Dirichlet distribution.
    /// The root must have been expanded. Only PUCT reads priors.
    pub fn add_noise(&mut self, share: f32, rng: &mut Rng) {
        let children = self.root().children();
        let gamma = Gamma::new(1.0_f32, 1.0).expect("both parameters are positive");
        self.priors.clear();
        self.priors.extend(gamma.sample_iter(rng).take(children.len()));
        let total = self.priors.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        for (child, noise) in self.nodes[children].iter_mut().zip(&self.priors) {
            child.prior += share * (noise / total - child.prior);
        }
    }

    /// The root's moves in their legal order, or none if it has not been expanded.
    pub fn root_moves(&self) -> impl ExactSizeIterator<Item = RootMove> {
        (0..self.root().children().len()).map(|index| self.root_move(index))
    }

    /// A weight for each of the root's moves, in proportion to its share of the search.
    pub fn root_visits(&self) -> impl Iterator<Item = f32> + Clone {
        let root = self.root();
        let best = self.best_child(root).map_or(0.0, Node::q);
        self.nodes[root.children()].iter().map(move |child| match root.proof {
            // A proof ends the search early, so the visits say little.
            Some(_) => f32::from(child.proof.is_some() && child.q() == best),
            None if child.is_refuted() => 0.0,
            None => child.visits as f32 + child.prior,
        })
    }

    /// The move to play, once the root has been expanded.
    pub fn best_move(&self) -> Option<RootMove> {
        Some(self.root_move(self.best_index(self.root())?))
    }

    /// A move drawn by a softmax over the moves' merits, once the root has been expanded.
    /// At a `temperature` of 0 it is the best.
    pub fn sample_move(&mut self, temperature: f32, rng: &mut Rng) -> Option<RootMove> {
        let (children, kind) = (self.root().children(), self.settings.kind);
        let logit = |child: &Node| formulas::merit(kind, child) / temperature.max(1e-9);
        self.priors.clear();
        self.priors.extend(self.nodes[children].iter().map(logit));
        formulas::softmax(&mut self.priors);
        let mut left = rng.random::<f32>();
        let drawn = self.priors.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        drawn.map(|index| self.root_move(index)).or_else(|| self.best_move())
    }

    /// Visits what playing the root's move with the index `kept` would drop from the tree.
    pub fn for_each_side_node(&self, kept: usize, mut visit: impl FnMut(SideNode<'_>)) {
        self.visit_below(self.root(), Some(kept), &mut Default::default(), &mut visit);
    }

    /// The best `count` lines, best first. A move that was never visited has no value, and so no
    /// line, unless there is no other: then it has the root's own value.
    pub(super) fn lines(&self, count: usize) -> Vec<Line> {
        let merit = |child: &Node| formulas::merit(self.settings.kind, child);
        let mut ranked: Vec<&Node> = self.nodes[self.root().children()].iter().collect();
        ranked.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let line = |first: &Node| {
            let onward = |node: &&Node| self.best_child(node).filter(|child| child.visits > 0);
            let moves = iter::successors(Some(first), onward).filter_map(|node| node.played);
            let score =
                if first.visits > 0 { first.move_score() } else { self.root().value.into() };
            Line { score, moves: moves.collect() }
        };
        if ranked.iter().any(|child| child.visits > 0) {
            ranked.retain(|child| child.visits > 0);
        } else {
            ranked.truncate(1);
        }
        ranked.into_iter().take(count).map(line).collect()
    }

    fn root_move(&self, index: usize) -> RootMove {
        let child = &self.nodes[self.root().first_child as usize + index];
        RootMove {
            index,
            played: child.played.expect("only a root has no move"),
            value: (child.visits > 0).then(|| child.value.for_opponent()),
        }
    }

    fn visit_below(
        &self,
        node: &Node,
        skipped: Option<usize>,
        path: &mut smallvec::SmallVec<[u16; 32]>,
        visit: &mut impl FnMut(SideNode<'_>),
    ) {
        for (index, child) in self.nodes[node.children()].iter().enumerate() {
            if child.child_count == 0 || skipped == Some(index) {
                continue;
            }
            path.push(index as u16);
            // The first visit gives a node only its own estimate.
            if child.visits > 1 && child.estimate().is_some() {
                let position = &self.positions[child.position as usize];
                if let Some(best) = self.best_index(child).filter(|_| !position.must_capture()) {
                    visit(SideNode { path, position, value: child.value, best: best as u16 });
                }
            }
            self.visit_below(child, None, path, visit);
            path.pop();
        }
    }

    fn best_child(&self, node: &Node) -> Option<&Node> {
        Some(&self.nodes[node.first_child as usize + self.best_index(node)?])
    }

    /// The place among a node's children of the first that has the highest merit.
    fn best_index(&self, node: &Node) -> Option<usize> {
        let children = self.nodes[node.children()].iter();
        let merits = children.map(|child| formulas::merit(self.settings.kind, child)).enumerate();
        merits.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
    }
}
