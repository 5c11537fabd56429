//! Which positions of a game and its search tree the learner is given, and with what targets.

use lasca_rules::{Position, Rules};
use lasca_search::Value;

use crate::replay::Replay;
use crate::shard::MoveIndex;
use crate::targets::value_targets;

/// One game in so many is kept from the learner, to show whether it is memorising.
const HELD_OUT_EVERY: u64 = 50;

/// Whether the learner never trains on a game.
pub fn is_held_out(game_number: u64) -> bool {
    game_number % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
}

/// What the policy should learn about a position: PUCT's visits, or else the best move alone.
#[derive(Clone, Copy, Debug)]
pub struct PolicyTarget<'a> {
    best: MoveIndex,
    visits: &'a [u8],
}

impl PolicyTarget<'_> {
    /// A weight for each of the position's legal moves.
    pub fn weights(self, rules: Rules, position: &Position) -> impl Iterator<Item = u8> {
        let count = position.legal_moves(rules.variant).len();
        (0..count).map(move |index| {
            self.visits.get(index).copied().unwrap_or(u8::from(index == usize::from(self.best)))
        })
    }
}

/// Each position that has targets: those of the game after its opening, and then its branches.
pub fn targets<'a>(
    game: &'a Replay<'_>,
    td_lambda: f32,
) -> impl Iterator<Item = (&'a Position, Value, PolicyTarget<'a>)> {
    let plies = game.plies.iter().zip(value_targets(game, td_lambda)).skip(game.opening_plies);
    // Alpha-beta scores a quiet position even if it has only one move.
    let played = plies.filter(|(ply, _)| ply.search.is_some() || !ply.played.is_capture()).map(
        |(ply, value)| {
            let best = ply.search.map_or(0, |search| search.best);
            (&ply.position, value, PolicyTarget { best, visits: ply.visits })
        },
    );
    played.chain(game.branches.iter().map(|(position, branch)| {
        (position, branch.value.get(), PolicyTarget { best: branch.best, visits: &[] })
    }))
}

/// Weights as probabilities.
pub fn shares(weights: &[u8]) -> impl Iterator<Item = f32> {
    let total: f32 = weights.iter().copied().map(f32::from).sum();
    weights.iter().map(move |&weight| f32::from(weight) / total)
}

/// A position of self-play, with what the network should say about it.
#[derive(Clone, Debug, PartialEq)]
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
    /// Those of a game and its search trees.
    pub fn all_in(game: &Replay<'_>, td_lambda: f32) -> Vec<Self> {
        let sample = |(position, value, policy): (&Position, Value, PolicyTarget<'_>)| Self {
            position: *position,
            value,
            policy: shares(&Vec::from_iter(policy.weights(game.rules, position))).collect(),
            is_held_out: is_held_out(game.number),
        };
        targets(game, td_lambda).map(sample).collect()
    }
}
