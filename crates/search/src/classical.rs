use lasca_rules::{Column, Position, Square};

use crate::{Score, Scorer};

/// A fixed evaluation with no network: columns, their make-up and place, and freedom to move.
///
/// It is the baseline that networks are measured against, and never feeds training.
#[derive(Clone, Copy, Debug)]
pub struct Classical;

// The weights are hundredths of log-odds, from a logistic regression on the results of 5,000 of
// this program's own games. The ladder's scale rests on them, so they must not change.

/// By the commander's rank, then by guards from 1 to 5 or more.
const GUARDS: [[i32; 5]; 2] = [[51, 121, 184, 236, 300], [84, 168, 222, 291, 344]];
/// By guards from 1 to 3 or more, then by prisoners up to 4 or more: a lone guard soon frees them.
const PRISONERS: [[i32; 5]; 3] =
    [[0, -16, -31, -40, -46], [0, -8, -1, 5, -34], [0, 10, -7, -4, -14]];
/// For a guard that is an officer and is next in command, by the commander's rank.
const OFFICER_IN_RESERVE: [i32; 2] = [24, 14];
/// By the commander's rank, then by square from the owner's side.
const PLACE: [[i32; Square::COUNT]; 2] = [
    [0, 1, 1, 0, -3, 2, -3, -6, -10, -10, -6, -17, -18, -17, -7, -8, -8, -7, 2, -6, 2, 0, 0, 0, 0],
    [
        -7, 8, 8, -7, -2, -17, -2, 4, -6, -6, 4, -19, -10, -19, -14, -8, -8, -14, -21, -19, -21,
        -14, -17, -17, -14,
    ],
];
/// By the steps that a side has, up to 8 or more.
const MOBILITY: [i32; 9] = [-56, -56, -26, -4, 10, 13, 20, 23, 35];
const TEMPO: i32 = 7;

impl Scorer for Classical {
    #[inline]
    fn score(&mut self, position: &Position) -> Score {
        let mover = position.mover();
        let mut total = TEMPO + MOBILITY[position.mobility(mover).min(8)]
            - MOBILITY[position.mobility(!mover).min(8)];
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
    let (guards, rank) = (column.guards() as usize, usize::from(column.commander().is_officer));
    let has_reserve = (guards > 1) & (column.officer_flags() & 2 != 0);
    GUARDS[rank][guards.min(5) - 1]
        + PRISONERS[guards.min(3) - 1][column.prisoners().min(4) as usize]
        + OFFICER_IN_RESERVE[rank] * i32::from(has_reserve)
        + PLACE[rank][square.index()]
}
