//! Which positions of a game the learner is given, and with what targets.

use lasca_rules::{Game, Position};
use lasca_search::Value;

use crate::shard::StoredGame;
use crate::targets::value_targets;

/// One game in so many is kept from the learner, to show whether it is memorising.
const HELD_OUT_EVERY: u64 = 50;

pub(crate) fn is_held_out(game_number: u64) -> bool {
    game_number % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
}

/// Each position that has targets, with its value and a weight for each of its legal moves.
pub(crate) fn targets<'a>(
    stored: &'a StoredGame,
    game: &'a Game,
    td_lambda: f32,
) -> impl Iterator<Item = (Position, Value, &'a [u8])> {
    let values = value_targets(stored, game.position().mover(), td_lambda);
    let plies = stored.plies.iter().zip(values).zip(game.plies()).skip(stored.opening_plies());
    plies.filter_map(|((ply, value), (position, _))| match &ply.search {
        Some(search) => Some((position, value, &search.policy[..])),
        // Alpha-beta scores a quiet position even if it has only one move.
        None if !position.must_capture() => Some((position, value, &[u8::MAX][..])),
        None => None,
    })
}

/// Weights as probabilities.
pub(crate) fn shares(weights: &[u8]) -> impl Iterator<Item = f32> {
    let total: f32 = weights.iter().copied().map(f32::from).sum();
    weights.iter().map(move |&weight| f32::from(weight) / total)
}

/// A position of self-play, with what the network should say about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The position.
    pub position: Position,
    /// The value target.
    pub value: Value,
    /// A probability for each legal move.
    pub policy: Vec<f32>,
    /// Whether its game is one that the learner never trains on.
    pub is_held_out: bool,
}

impl Sample {
    pub(crate) fn all_in(
        number: u64,
        stored: &StoredGame,
        game: &Game,
        td_lambda: f32,
    ) -> Vec<Self> {
        let sample = |(position, value, weights)| Self {
            position,
            value,
            policy: shares(weights).collect(),
            is_held_out: is_held_out(number),
        };
        targets(stored, game, td_lambda).map(sample).collect()
    }
}
