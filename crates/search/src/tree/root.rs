//! What happens at the root: noise before a search, results after it, and moving on.

use std::{iter, mem};

use lasca_rules::{Move, Position};
use rand::seq::IndexedRandom;
use rand_distr::{Distribution, Gamma};

use super::{Node, Tree, formulas};
use crate::{Line, Rng, Value};

/// What the search found out about one move at the root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootMove {
    /// The move.
    pub played: Move,
    /// Its worth to the side that plays it.
    pub value: Value,
    /// Its share of the search's policy. The shares add up to 1.
    pub share: f32,
}

impl Tree {
    /// Replaces a `share` of the root's priors with noise from a flat Dirichlet distribution.
    /// The root must have been expanded.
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
    pub fn root_moves(&self) -> Vec<RootMove> {
        let (root, children) = (self.root(), &self.nodes[self.root().children()]);
        let best = self.best_child(root).map_or(0.0, Node::q);
        let weight = |child: &Node| match root.proof {
            // A proof ends the search early, so the visits say little.
            Some(_) => f32::from(child.proof.is_some() && child.q() == best),
            None if child.is_refuted() => 0.0,
            None => child.visits as f32 + child.prior,
        };
        let total = children.iter().map(weight).sum::<f32>().max(f32::MIN_POSITIVE);
        let describe = |child: &Node| {
            Some(RootMove {
                played: child.played?,
                value: child.value.for_opponent(),
                share: weight(child) / total,
            })
        };
        children.iter().filter_map(describe).collect()
    }

    /// The move to play, once the root has been expanded.
    pub fn best_move(&self) -> Option<Move> {
        self.best_child(self.root())?.played
    }

    /// A move drawn by a softmax over the moves' merits, once the root has been expanded.
    /// At a `temperature` of 0 it is the best.
    pub fn sample_move(&self, temperature: f32, rng: &mut Rng) -> Option<Move> {
        let best = formulas::merit(self.best_child(self.root())?);
        let weight = |child: &Node| ((formulas::merit(child) - best) / temperature.max(1e-9)).exp();
        self.nodes[self.root().children()].choose_weighted(rng, weight).ok()?.played
    }

    /// Makes the position after a legal move the root, keeping what is known below it.
    pub fn advance(&mut self, played: Move) {
        let next = self.position().after(played);
        let child = self.root().children().find(|&child| self.nodes[child].played == Some(played));
        self.keep_subtree(child, next);
    }

    /// Makes `target` the root, keeping what is known below it if it lies a few choices ahead.
    pub(super) fn move_to(&mut self, target: &Position) {
        self.keep_subtree(self.find(self.path[0], self.position(), target, 2), *target);
    }

    /// The best `count` lines, best first. A move that was never visited has no value, and so no
    /// line, unless there is no other: then it has the root's own value.
    pub(super) fn lines(&self, count: usize) -> Vec<Line> {
        let mut ranked: Vec<&Node> = self.nodes[self.root().children()].iter().collect();
        ranked.sort_by(|a, b| formulas::merit(b).total_cmp(&formulas::merit(a)));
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

    /// Halves a full tree by dropping the branches of its least visited quiet nodes, which keep
    /// their values. Returns whether that made room.
    pub(super) fn make_room(&mut self) -> bool {
        let (root_visits, mut least_visits) = (self.root().visits, 2_u32);
        while self.bytes() >= self.settings.tree_bytes / 2 && least_visits <= root_visits {
            let is_expendable = |node: &&mut Node| {
                node.visits < least_visits && node.estimate().is_some() && node.proof.is_none()
            };
            self.nodes.iter_mut().filter(is_expendable).for_each(|node| node.child_count = 0);
            self.compact();
            least_visits = least_visits.saturating_mul(2);
        }
        !self.is_full()
    }

    fn best_child(&self, node: &Node) -> Option<&Node> {
        let children = self.nodes[node.children()].iter();
        children.min_by(|a, b| formulas::merit(b).total_cmp(&formulas::merit(a)))
    }

    fn keep_subtree(&mut self, id: Option<usize>, position: Position) {
        let Some(id) = id else { return self.reset(position) };
        // A forced move drops nothing.
        let is_forced = self.root().children() == (id..id + 1);
        self.set_root(id, position);
        if !is_forced {
            self.compact();
        }
        if self.bytes() >= self.settings.tree_bytes / 2 {
            self.reset(position);
        }
    }

    /// Frees all that is not below the root. A small tree then stays in the processor's cache.
    fn compact(&mut self) {
        let (mut nodes, mut positions) = mem::take(&mut self.spare);
        nodes.clear();
        positions.clear();
        nodes.push(*self.root());
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            if node.child_count == 0 {
                nodes[next].first_child = 0;
            } else {
                (nodes[next].position, nodes[next].first_child) =
                    (positions.len() as u32, nodes.len() as u32);
                positions.push(self.positions[node.position as usize]);
                nodes.extend_from_slice(&self.nodes[node.children()]);
            }
            next += 1;
        }
        self.spare =
            (mem::replace(&mut self.nodes, nodes), mem::replace(&mut self.positions, positions));
        self.path[0] = 0;
    }

    fn find(&self, id: usize, at: &Position, target: &Position, choices: u8) -> Option<usize> {
        if at == target {
            return Some(id);
        }
        let node = &self.nodes[id];
        let choices = choices.checked_sub(u8::from(node.child_count > 1))?;
        node.children().find_map(|child| {
            self.find(child, &at.after(self.nodes[child].played?), target, choices)
        })
    }
}
