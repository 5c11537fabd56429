//! The positions that networks are timed on.

use std::collections::HashSet;

use lasca_learn::{Batch, Target};
use lasca_net::Shape;
use lasca_rules::{Game, MoveList, Position, Rules};
use lasca_search::{Seed, Value};
use rand::seq::IndexedRandom;

pub(super) const POSITIONS: usize = 8192;
/// The policy learns from one position in so many, as in a default run.
const POSITIONS_PER_POLICY: usize = 20;

/// Positions with a choice of moves, from random games.
pub(super) fn distinct_positions(rules: Rules) -> Vec<(Position, MoveList)> {
    let (mut rng, mut seen, mut positions) = (Seed(1).rng(), HashSet::new(), Vec::new());
    while positions.len() < POSITIONS {
        let mut game = Game::new(Rules { draw_plies: 60, ..rules }, Position::start());
        while let Some(&played) = game.legal_moves().choose(&mut rng) {
            if game.legal_moves().len() > 1 && seen.insert(game.position().key()) {
                positions.push((*game.position(), game.legal_moves()));
            }
            game.play(played);
        }
    }
    positions.truncate(POSITIONS);
    positions
}

pub(super) fn batches(
    rules: Rules,
    shape: Shape,
    positions: &[(Position, MoveList)],
    size: usize,
) -> Vec<Batch> {
    let batch = |chunk: &[(Position, MoveList)]| {
        let mut batch = Batch::new(rules, shape);
        for (index, (position, moves)) in chunk.iter().enumerate() {
            let moves = if index % POSITIONS_PER_POLICY == 0 { &moves[..] } else { &[] };
            let policy = vec![1.0 / moves.len() as f32; moves.len()];
            batch.push(position, Target { value: Value::DRAW, moves, policy: &policy });
        }
        batch
    };
    positions.chunks(size).map(batch).collect()
}
