//! How much less to search where more is unlikely to matter. Leads are in the units of a score.
//! The margins were tuned by games, with SPSA.

use lasca_rules::Position;

use super::table::{Bound, Entry};
use crate::Score;

/// Deepest remaining depth at which a node may be pruned.
const MOST_PLIES_SPARED: i32 = 4;

/// Whether the mover has so few columns that it may be in zugzwang, which an estimate cannot see.
#[inline]
pub(super) fn risks_zugzwang(position: &Position) -> bool {
    position.owned_by(position.mover()).len() <= 2
}

/// Whether an estimate beats beta by more than `depth` plies are likely to undo (reverse futility).
#[inline]
pub(super) fn is_safe_lead(lead: i32, depth: i32) -> bool {
    depth <= MOST_PLIES_SPARED && lead >= 53 + 42 * depth
}

/// Whether a stored `entry`, whose score here is `score`, can stand in for a search to `depth`
/// that asks only if `beta` is reached. A shallower one must reach it with some to spare.
#[inline]
pub(super) fn settles(entry: Entry, score: Score, depth: i32, beta: Score) -> bool {
    match depth - i32::from(entry.depth) {
        ..=0 => entry.bound != if score >= beta { Bound::Upper } else { Bound::Lower },
        missing @ ..=MOST_PLIES_SPARED => {
            entry.bound != Bound::Upper
                && !(score.is_forced() || beta.is_forced())
                && score >= beta + 28 * (missing + 1)
        }
        _ => false,
    }
}

/// The depth that a quiet position deserves: less if its estimate leads beta, and less again if no
/// shallower search thought it worth a visit.
#[inline]
pub(super) fn deserved_depth(depth: i32, lead: i32, is_new: bool) -> i32 {
    let depth = (depth - (lead / 49).clamp(0, 2)).max(1);
    if is_new && depth >= 5 { depth - 2 } else { depth }
}

/// The plies taken off a move that comes after `tried` others: about `0.32 + 0.45 ln d ln n`.
#[inline]
pub(super) fn reduction(depth: i32, tried: usize, is_principal: bool) -> i32 {
    const LN_HUNDREDTHS: [i32; 16] =
        [0, 0, 69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271];
    let product = LN_HUNDREDTHS[depth.min(15) as usize] * LN_HUNDREDTHS[(tried + 1).min(15)];
    ((product + 7300 * i32::from(!is_principal)) / 22_400).min(depth - 1).max(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shallower_entry_settles_only_a_clear_cut_off() {
        let settled = |bound: Bound, score: i32, depth: i32| {
            let entry = Entry { score: Score(score), bound, depth: 3, best: None };
            settles(entry, entry.score, depth, Score::DRAW)
        };
        assert!(settled(Bound::Lower, 0, 3) && settled(Bound::Upper, -1, 3));
        assert!(settled(Bound::Lower, 500, 5) && !settled(Bound::Lower, 10, 5));
        assert!(!settled(Bound::Upper, 500, 5) && !settled(Bound::Upper, -500, 5));
        assert!(!settled(Bound::Lower, 5000, 20));
    }
}
