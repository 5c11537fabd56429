use lasca_rules::{Column, Position, Square};

use crate::{Score, Scorer};

/// A fixed evaluation with no network: columns, their make-up and place, and freedom to move.
///
/// It is the baseline that networks are measured against, and never feeds training.
#[derive(Clone, Copy, Debug)]
pub struct Classical;

/// By the commander's rank, then by guards from 1 to 5 or more.
const GUARDS: [[i32; 5]; 2] = [[70, 190, 300, 390, 460], [130, 310, 470, 600, 700]];
/// For each prisoner, by guards from 1 to 3 or more: a lone guard soon lets them go.
const PRISONER: [i32; 3] = [-25, 10, 25];
const BURIED_OFFICER: i32 = 20;
/// A soldier, by the ranks that it has advanced.
const ADVANCE: [i32; 7] = [15, 5, 0, 0, 5, 20, 0];
const EDGE: i32 = 10;
const STEP: i32 = 8;

impl Scorer for Classical {
    #[inline]
    fn score(&mut self, position: &Position, _ply: usize) -> Score {
        let mover = position.mover();
        let mut total = STEP * (position.mobility(mover) as i32 - position.mobility(!mover) as i32);
        for (square, column) in position.columns() {
            let worth = worth(square.seen_by(column.owner()), column);
            total += if column.owner() == mover { worth } else { -worth };
        }
        Score::estimate(total)
    }
}

/// What a column is worth to its owner, on a square seen from the owner's side.
#[inline]
fn worth(square: Square, column: Column) -> i32 {
    let (guards, is_officer) = (column.guards() as usize, column.commander().is_officer);
    let next_is_officer = column.officer_flags() & 2 != 0;
    let mut worth = GUARDS[usize::from(is_officer)][guards.min(5) - 1];
    worth += PRISONER[guards.min(3) - 1] * column.prisoners() as i32;
    worth += i32::from(next_is_officer) * if guards > 1 { BURIED_OFFICER } else { -BURIED_OFFICER };
    worth += i32::from(!is_officer) * ADVANCE[usize::from(square.rank())];
    worth + i32::from(square.file().is_multiple_of(6)) * EDGE
}
