//! Moving the root on while keeping what is known below it, and making room in a full tree.

use std::mem;

use lasca_rules::{Move, Position};

use super::{Node, Tree};

/// A tree that is smaller than this stays in the processor's cache, dropped nodes and all.
const LEAST_BYTES_TO_COMPACT: usize = 16 << 10;

impl Tree {
    /// Makes the position after a legal move the root, keeping what is known below it.
    pub fn advance(&mut self, played: Move) {
        let next = self.position().after(played);
        let child = self.root().children().find(|&child| self.nodes[child].played == Some(played));
        self.keep_subtree(child, next);
    }

    /// Drops every node and starts again from `root`.
    pub fn reset(&mut self, root: Position) {
        self.positions.clear();
        self.nodes.clear();
        self.nodes.push(Node::new(None, 1.0));
        self.set_root(0, root);
    }

    /// Makes `target` the root, keeping what is known below it if it lies a few choices ahead.
    pub(super) fn move_to(&mut self, target: &Position) {
        self.keep_subtree(self.find(self.path[0], self.position(), target, 2), *target);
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

    fn set_root(&mut self, id: usize, position: Position) {
        self.path.clear();
        self.path.push(id);
        self.waiting.clear();
        self.grown.clear();
        (self.root_position, self.simulations) = (position, 0);
    }

    fn keep_subtree(&mut self, id: Option<usize>, position: Position) {
        let Some(id) = id else { return self.reset(position) };
        // A forced move drops nothing.
        let is_forced = self.root().children() == (id..id + 1);
        self.set_root(id, position);
        if !is_forced && self.bytes() >= LEAST_BYTES_TO_COMPACT {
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
