//! Walking through the tree.

use lasca_rules::NodeId;

use super::{Refusal, Session};

impl Session {
    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        let earlier = self.tree.ancestors(self.at).skip(1).find(|&id| self.is_persons_turn_at(id));
        self.go_to(earlier.ok_or("There is no move to take back.")?);
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<(), Refusal> {
        let is_stop =
            |&id: &NodeId| self.is_persons_turn_at(id) || self.tree.children(id).is_empty();
        let later = self.tree.line_from(self.at).skip(1).find(is_stop);
        self.go_to(later.ok_or("There is no later move.")?);
        Ok(())
    }

    pub(super) fn go_to_first(&mut self) {
        let first = self.tree.ancestors(self.at).filter(|&id| self.is_persons_turn_at(id)).last();
        self.go_to(first.unwrap_or(self.at));
    }

    /// Without a number, it goes round the alternatives.
    pub(super) fn switch_variation(&mut self, number: Option<usize>) -> Result<(), Refusal> {
        let all = self.alternatives();
        let next = all.iter().position(|&id| id == self.at).map_or(1, |place| place + 1);
        let chosen = match number {
            _ if all.is_empty() => {
                return Err("There is no variation here. Play another move to start one.".into());
            }
            None => all[next % all.len()],
            Some(number) => *all
                .get(number.wrapping_sub(1))
                .ok_or_else(|| format!("The alternatives here are 1 to {}.", all.len()))?,
        };
        self.go_to(chosen);
        Ok(())
    }

    /// Goes to the main line's move in place of the one at which this line left it.
    pub(super) fn go_to_main_line(&mut self) -> Result<(), Refusal> {
        let mut fork = None;
        while let Some(start) = self.tree.variation_start(fork.unwrap_or(self.at)) {
            fork = self.tree.parent(start);
        }
        self.go_to(self.tree.children(fork.ok_or("This is the main line.")?)[0]);
        Ok(())
    }

    /// The last move with its alternatives, or else the next moves if there are several.
    pub(super) fn alternatives(&self) -> &[NodeId] {
        let forks = self.tree.parent(self.at).into_iter().chain([self.at]);
        forks.map(|id| self.tree.children(id)).find(|moves| moves.len() > 1).unwrap_or_default()
    }

    fn is_persons_turn_at(&self, id: NodeId) -> bool {
        self.setup.engine_side != Some(self.tree.position(id).mover())
    }
}
