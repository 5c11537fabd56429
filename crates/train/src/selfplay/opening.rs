//! Where a self-play game starts: after random plies, or at a position of the last game's tree.

use lasca_rules::{Position, Rules};
use lasca_run::config::SelfPlayConfig;
use lasca_run::shard::MoveIndex;
use lasca_search::{Rng, SideNode};
use rand::RngExt;

/// A fork is not made after so many quiet plies, where both sides may only be marking time.
const MAX_QUIET_PLIES: u16 = 10;

/// Moves from the start, and the position that they lead to. The game is not over there.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    pub moves: Vec<MoveIndex>,
    pub position: Position,
}

impl Opening {
    /// So many random plies, or fewer if the next would end the game.
    pub(super) fn random(rules: Rules, plies: usize, rng: &mut Rng) -> Self {
        let (mut moves, mut position) = (Vec::new(), Position::start());
        while moves.len() < plies {
            let legal = position.legal_moves(rules.variant);
            let index = rng.random_range(0..legal.len() as MoveIndex);
            let next = position.after(legal[usize::from(index)]);
            if rules.outcome(&next).is_some() {
                break;
            }
            moves.push(index);
            position = next;
        }
        Self { moves, position }
    }
}

/// Draws one of a game's level side nodes evenly, by reservoir sampling. A game from there keeps more
/// of the data in the middle game, and in positions that sound play reaches.
#[derive(Debug, Default)]
pub(super) struct Fork {
    pub drawn: Option<Opening>,
    offers: u32,
}

impl Fork {
    /// `played` are the moves that lead to the root of the node's tree.
    pub(super) fn offer(
        &mut self,
        config: &SelfPlayConfig,
        played: &[MoveIndex],
        node: SideNode<'_>,
        rng: &mut Rng,
    ) {
        if node.value.get().abs() > config.opening_balance as f32
            || node.position.quiet_plies() >= MAX_QUIET_PLIES
            || played.len() + node.path.len() > config.max_plies / 2
        {
            return;
        }
        self.offers += 1;
        if rng.random_ratio(1, self.offers) {
            let moves = [played, node.path].concat();
            self.drawn = Some(Opening { moves, position: *node.position });
        }
    }
}
