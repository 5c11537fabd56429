//! The network's policy: a logit for each step and each jump on the board, from the mover's side.
//!
//! A move's logit is a weighted sum over its hops. The weights fall along a route, so two routes
//! differ even when they make the same jumps in another order.

use lasca_rules::{Colour, Direction, Move, Square};

/// The number of policy outputs: 72 steps and 52 jumps.
pub const SLOTS: usize = 124;

const DECAY: f32 = 0.75;

/// By step or jump, square and direction.
const SLOT_OF: [[[u8; 4]; Square::COUNT]; 2] = {
    let (mut table, mut next, mut cell) = ([[[0; 4]; Square::COUNT]; 2], 0, 0);
    while cell < 49 * 4 {
        let direction = Direction::ALL[cell as usize % 4];
        if let Some(from) = Square::at(cell / 4 % 7, cell / 4 / 7)
            && let Some(over) = from.neighbour(direction)
        {
            table[0][from.index()][direction.index()] = next;
            next += 1;
            if over.neighbour(direction).is_some() {
                table[1][from.index()][direction.index()] = next;
                next += 1;
            }
        }
        cell += 1;
    }
    assert!(next as usize == SLOTS);
    table
};

/// The slots whose logits make up a move's, each with its weight.
#[inline(always)]
pub fn terms(mover: Colour, played: Move) -> impl Iterator<Item = (usize, f32)> {
    let slots = &SLOT_OF[usize::from(played.is_capture())];
    let mut weight = 1.0 / DECAY;
    played.hops().map(move |hop| {
        weight *= DECAY;
        (
            slots[hop.from.seen_by(mover).index()][hop.direction.seen_by(mover).index()].into(),
            weight,
        )
    })
}

/// The one slot of a move that is a step: a short cut through [`terms`].
#[inline(always)]
pub(crate) fn step_slot(mover: Colour, step: Move) -> usize {
    SLOT_OF[0][step.from().seen_by(mover).index()][step.direction().seen_by(mover).index()].into()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use lasca_rules::{Position, Variant};

    use super::*;

    #[test]
    fn all_79_routes_of_one_column_are_told_apart() {
        let position: Position = "e3W d2bb b4bb d4bbbb f4bb d6b".parse().unwrap();
        let weights_by_slot = |&route: &Move| {
            let mut weights = [0.0_f32; SLOTS];
            terms(Colour::White, route).for_each(|(slot, weight)| weights[slot] += weight);
            weights.map(f32::to_bits)
        };
        let distinct: BTreeSet<_> =
            position.legal_moves(Variant::Rejump).iter().map(weights_by_slot).collect();
        assert_eq!(distinct.len(), 79);
    }
}
