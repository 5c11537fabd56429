//! Walking through the tree.

use lasca_rules::NodeId;

use super::{Refusal, Session};

impl Session {
    pub(super) fn step_back(&mut self) -> Result<(), Refusal> {
        self.go_to(self.tree.parent(self.at).ok_or("This is the start.")?);
        Ok(())
    }

    /// Only study, and a puzzle's answer, go on past the end of the game.
    pub(super) fn step_forward(&mut self) -> Result<(), Refusal> {
        let beyond = self.tree.children(self.at).first().copied();
        let beyond = beyond.filter(|_| self.setup.is_study || self.is_showing_answer());
        self.go_to(self.tree.next(self.at).or(beyond).ok_or("There is no later move.")?);
        Ok(())
    }

    pub(super) fn go_to_last(&mut self) {
        self.go_to(if self.is_in_play() {
            self.tree.end()
        } else {
            self.tree.end_of_line(self.at)
        });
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
        let fork = fork.ok_or("This is the main line.")?;
        self.go_to(self.tree.next(fork).unwrap_or(fork));
        Ok(())
    }

    /// The last move with its alternatives, or else the next moves if there are several.
    pub(super) fn alternatives(&self) -> &[NodeId] {
        let forks = self.tree.parent(self.at).into_iter().chain([self.at]);
        forks.map(|id| self.tree.children(id)).find(|moves| moves.len() > 1).unwrap_or_default()
    }
}
