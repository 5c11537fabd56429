//! How much less to search where more is unlikely to matter. Leads are in the units of a score.
//! The margins were tuned by games.

use super::table::{Bound, Entry};
use crate::Score;

/// Deepest remaining depth at which a node may be pruned.
const MOST_PLIES_SPARED: i32 = 4;

/// Whether an estimate beats beta by more than `depth` plies are likely to undo (reverse futility).
#[inline]
pub(super) fn is_safe_lead(lead: i32, depth: i32) -> bool {
    depth <= MOST_PLIES_SPARED && lead >= 53 + 42 * depth
}

/// The most that an [idle](crate::stand_pat::is_idle) move is likely to score, if that cannot raise
/// `alpha` and no reply will be searched (futility pruning).
#[inline]
pub(super) fn futile_score(estimate: Score, depth: i32, alpha: Score) -> Option<Score> {
    Some(estimate + 45).filter(|&hope| depth == 1 && hope <= alpha)
}

/// A bound that stands in for a leaf's estimate, if its `guess` is far outside the window.
#[inline]
pub(super) fn clear_bound(guess: Score, alpha: Score, beta: Score) -> Option<Score> {
    if guess - 130 >= beta && !beta.is_forced() {
        Some(guess - 97)
    } else {
        (guess + 200 <= alpha && !alpha.is_forced()).then_some(guess + 133)
    }
}

/// A bound for a side near the tips that has a choice of captures, if it beats `beta` without them.
#[inline]
pub(super) fn lead_before_capture(guess: Score, depth: i32, beta: Score) -> Option<Score> {
    Some(guess - 30).filter(|&lead| depth <= 1 && lead >= beta && !beta.is_forced())
}

/// Whether a stored `entry`, whose score here is `score`, can stand in for a search to `depth`
/// that asks only if `beta` is reached. A shallower one must answer with some to spare.
#[inline]
pub(super) fn settles(entry: Entry, score: Score, depth: i32, beta: Score) -> bool {
    let is_answer = entry.bound != if score >= beta { Bound::Upper } else { Bound::Lower };
    is_answer
        && match depth - i32::from(entry.depth) {
            ..=0 => true,
            missing @ ..=MOST_PLIES_SPARED => {
                !(score.is_forced() || beta.is_forced())
                    && (score.0 - beta.0).abs() >= 48 * (missing + 1)
            }
            _ => false,
        }
}

/// The depth that a quiet position deserves: less if its estimate leads beta, and less again if no
/// shallower search thought it worth a visit.
#[inline]
pub(super) fn deserved_depth(depth: i32, lead: i32, is_new: bool) -> i32 {
    let depth = (depth - (lead / 52).clamp(0, 5)).max(1);
    if is_new && depth >= 4 { depth - 2 } else { depth }
}

/// The plies taken off a move that comes after `tried` others: about `0.39 + 0.54 ln d ln n`.
#[inline]
pub(super) fn reduction(depth: i32, tried: usize, is_principal: bool) -> i32 {
    const LN_HUNDREDTHS: [i32; 16] =
        [0, 0, 69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271];
    let product = LN_HUNDREDTHS[depth.min(15) as usize] * LN_HUNDREDTHS[(tried + 1).min(15)];
    ((product + if is_principal { 3000 } else { 7300 }) / 18_500).min(depth - 1).max(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shallower_entry_settles_only_a_clear_case() {
        let settled = |bound: Bound, score: i32, depth: i32| {
            let entry = Entry { score: Score(score), bound, depth: 3, best: None };
            settles(entry, entry.score, depth, Score::DRAW)
        };
        assert!(settled(Bound::Lower, 0, 3) && settled(Bound::Upper, -1, 3));
        assert!(settled(Bound::Lower, 500, 5) && !settled(Bound::Lower, 10, 5));
        assert!(settled(Bound::Upper, -500, 5) && !settled(Bound::Upper, -10, 5));
        assert!(!settled(Bound::Upper, 500, 5) && !settled(Bound::Lower, -500, 5));
        assert!(!settled(Bound::Lower, 5000, 20));
    }

    #[test]
    fn a_guess_bounds_a_leaf_only_far_outside_a_window_that_is_not_about_a_forced_result() {
        let bound = |guess: i32, alpha: Score| clear_bound(Score(guess), alpha, alpha + 1);
        assert!(bound(500, Score::DRAW).is_some_and(|score| (1..500).contains(&score.0)));
        assert!(bound(-500, Score::DRAW).is_some_and(|score| (-499..=0).contains(&score.0)));
        assert_eq!([bound(50, Score::DRAW), bound(-50, Score::DRAW)], [None; 2]);
        assert_eq!([bound(500, Score::loss_in(9)), bound(-500, -Score::loss_in(9))], [None; 2]);
    }
}
