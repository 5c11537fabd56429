//! The session that follows another. Each is a new game, so the old one's record stays as it is.

use lasca_players::Level;
use lasca_rules::{GameTree, NodeId};

use super::{Effect, Refusal, Session, Setup};
use crate::wording::ending;

/// What kind of game comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel {
    /// One from the same start with the same sides, or else the next puzzle.
    Again,
    /// One from the same start with the colours swapped, at this level or the same one.
    Rematch(Option<Level>),
    /// One from the position on the board, in which the engine has the side to move.
    PlayOn,
}

impl Session {
    /// The next game, with the same opponent and time control.
    pub fn sequel(&self, sequel: Sequel) -> Self {
        let next_puzzle = self.next_puzzle().filter(|_| sequel != Sequel::PlayOn);
        let next = next_puzzle.unwrap_or_else(|| self.next_game(sequel));
        Self { requests: self.requests.successor(), ..next }
    }

    fn next_game(&self, sequel: Sequel) -> Self {
        let (mut setup, mut start) =
            (Setup { is_study: false, ..self.setup.clone() }, NodeId::ROOT);
        match sequel {
            Sequel::Again => {}
            Sequel::Rematch(level) => {
                setup.engine_side = setup.engine_side.map(|side| !side);
                setup.opponent.level =
                    level.filter(|_| setup.opponent.has_levels).or(setup.opponent.level);
            }
            Sequel::PlayOn => (setup.engine_side, start) = (Some(self.position().mover()), self.at),
        }
        let viewer = setup.engine_side.map_or(self.viewer, |side| !side);
        let tree = GameTree::new(self.tree.rules(), *self.tree.position(start));
        Self { viewer, ..Self::new(tree, setup) }
    }

    pub(super) fn play_on(&mut self) -> Result<(), Refusal> {
        ending(self.tree.rules(), self.position()).map_or(Ok(()), Err)?;
        self.effects.push(Effect::New(Sequel::PlayOn));
        Ok(())
    }
}
