//! Which positions of a game and its search tree the learner is given, and with what targets.

use lasca_rules::{Position, Rules};
use lasca_search::Value;

use crate::Producer;
use crate::replay::{Ply, Replay};
use crate::shard::{MoveIndex, Regret};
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
    let played = plies.filter(|(ply, _)| has_targets(ply)).map(|(ply, value)| {
        let best = ply.search.map_or(0, |search| search.best);
        (&ply.position, value, PolicyTarget { best, visits: ply.visits })
    });
    played.chain(game.branches.iter().map(|(position, branch)| {
        (position, branch.value.get(), PolicyTarget { best: branch.best, visits: &[] })
    }))
}

/// Alpha-beta scores a quiet position even if it has only one move.
fn has_targets(ply: &Ply<'_>) -> bool {
    ply.search.is_some() || !ply.played.is_capture()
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
    /// Who played its game.
    pub producer: Producer,
    /// The producer's number for that game.
    pub game: u64,
    /// The plies from the game's start.
    pub ply: usize,
    /// Whether the game passed through it. Otherwise it is from the search tree.
    pub is_played: bool,
    /// The game's result, as the share of the point of the side that is to move here.
    pub result: f32,
    /// What the search made of it, unless its move was forced.
    pub search_value: Option<Value>,
    /// How much worse than the best the move played here was, if there was a choice.
    pub regret: Option<Regret>,
}

impl Sample {
    /// Those of a game and its search trees.
    pub fn all_in(game: &Replay<'_>, producer: Producer, td_lambda: f32) -> Vec<Self> {
        let plies = game
            .plies
            .iter()
            .enumerate()
            .skip(game.opening_plies)
            .filter(|(_, ply)| has_targets(ply));
        let played = plies.map(|(number, ply)| {
            (number, true, ply.search.map(|it| it.value), ply.search.map(|it| it.regret))
        });
        let branches = game.branches.iter().map(|(_, it)| {
            (usize::from(it.fork) + usize::from(it.length), false, Some(it.value), None)
        });
        let both = targets(game, td_lambda).zip(played.chain(branches));
        Vec::from_iter(both.map(
            |((position, value, policy), (ply, is_played, search_value, regret))| Self {
                position: *position,
                value,
                policy: shares(&Vec::from_iter(policy.weights(game.rules, position))).collect(),
                is_held_out: is_held_out(game.number),
                producer,
                game: game.number,
                ply,
                is_played,
                result: game.outcome.score_for(position.mover()),
                search_value: search_value.map(|it| it.get()),
                regret,
            },
        ))
    }
}
