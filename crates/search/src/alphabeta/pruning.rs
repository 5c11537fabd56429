//! How much less to search where more is unlikely to matter. Leads are in the units of a score.
//! The margins were tuned by games.

use lasca_rules::Position;

use super::table::{Bound, Entry};
use crate::Score;
use crate::stand_pat::risks_zugzwang;

/// Deepest remaining depth at which a node may be pruned.
const MOST_PLIES_SPARED: i32 = 4;

/// How much of an estimate's `lead` over beta to rely on. Estimates are steadier where the mover has
/// many moves and where there are many officers, and cannot see zugzwang. A deficit counts in full.
#[inline]
pub(super) fn trusted_lead(position: &Position, lead: i32) -> i32 {
    if lead <= 0 || risks_zugzwang(position) {
        return lead.min(0);
    }
    let (moves, officers) = (position.mobility(position.mover()), position.officers().len());
    let percent = 40 + 8 * moves.min(12) + 6 * officers.min(6);
    lead * percent as i32 / 100
}

/// Whether an estimate beats beta by more than `depth` plies are likely to undo (reverse futility).
#[inline]
pub(super) fn is_safe_lead(lead: i32, depth: i32) -> bool {
    depth <= MOST_PLIES_SPARED && lead >= 33 + 32 * depth
}

/// The most that an [idle](crate::stand_pat::is_idle) move is likely to score, if that cannot raise
/// `alpha`: either no reply will be searched (futility pruning), or many moves were `tried` near the
/// tips (late move pruning).
#[inline]
pub(super) fn futile_score(
    estimate: Score,
    depth: i32,
    tried: usize,
    alpha: Score,
) -> Option<Score> {
    let is_late = depth <= 3 && tried as i32 > 2 * depth;
    let hope = estimate + if is_late { 1 } else { 41 };
    Some(hope).filter(|&hope| (depth == 1 || is_late) && hope <= alpha)
}

/// A bound that stands in for a leaf's estimate, if its `guess` is far outside the window.
#[inline]
pub(super) fn clear_bound(guess: Score, alpha: Score, beta: Score) -> Option<Score> {
    if guess - 115 >= beta && !beta.is_forced() {
        Some(guess - 86)
    } else {
        (guess + 200 <= alpha && !alpha.is_forced()).then_some(guess + 133)
    }
}

/// A bound for a side near the tips that has a choice of captures, if it beats `beta` without them.
#[inline]
pub(super) fn lead_before_capture(guess: Score, depth: i32, beta: Score) -> Option<Score> {
    Some(guess - 48).filter(|&lead| depth <= 1 && lead >= beta && !beta.is_forced())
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

/// The depth that a quiet position deserves: less if its estimate is far to either side of beta, and
/// less again if no shallower search thought it worth a visit.
#[inline]
pub(super) fn deserved_depth(depth: i32, lead: i32, is_new: bool) -> i32 {
    let lead = lead * (80 + 5 * depth.min(14)) / 100;
    let spared = if lead >= 0 { ((lead + 10) / 61).min(5) } else { ((-lead - 30) / 143).min(3) };
    let depth = (depth - spared).max(1);
    if is_new && depth >= 4 { depth - 2 } else { depth }
}

/// What speaks for a step, in hundredths of a ply: a high `priority` in the ordering, the estimate's
/// `lead` over alpha, and that it forces a capture, as each step of a combination does.
#[inline]
pub(super) fn promise(priority: i32, lead: i32, forces_capture: bool) -> i32 {
    priority.clamp(-8000, 8000) / 62
        + lead.clamp(-200, 100) * 31 / 100
        + 90 * i32::from(forces_capture)
}

/// The plies taken off a move that comes after `tried` others: about `0.35 + 0.63 ln d ln n`, less
/// its [`promise`].
#[inline]
pub(super) fn reduction(depth: i32, tried: usize, promise: i32) -> i32 {
    const LN_HUNDREDTHS: [i32; 16] =
        [0, 0, 69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271];
    let product = LN_HUNDREDTHS[depth.min(15) as usize] * LN_HUNDREDTHS[(tried + 1).min(15)];
    ((35 + product * 63 / 10_000 - promise) / 100).min(depth - 1).max(0)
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
    fn a_side_that_may_be_in_zugzwang_has_no_lead_but_keeps_its_deficit() {
        let few: Position = "c3W e3w c5b e7b w 0".parse().unwrap();
        assert_eq!([500, -500].map(|lead| trusted_lead(&few, lead)), [0, -500]);
        assert!(trusted_lead(&Position::start(), 500) > 0);
    }

    #[test]
    fn a_clear_case_either_way_gets_less_depth_but_always_some() {
        assert_eq!([20, 0, -20].map(|lead| deserved_depth(10, lead, false)), [10; 3]);
        for lead in [400, -400] {
            assert!(deserved_depth(10, lead, false) < 10);
            assert_eq!(deserved_depth(2, lead, true), 1);
        }
    }

    #[test]
    fn a_late_idle_move_is_futile_only_near_the_tips_and_below_alpha() {
        let is_futile = |estimate: i32, depth: i32, tried: usize| {
            futile_score(Score(estimate), depth, tried, Score::DRAW).is_some()
        };
        assert!(is_futile(-10, 2, 8) && is_futile(-100, 1, 0));
        assert!(!is_futile(-100, 2, 1) && !is_futile(10, 2, 8) && !is_futile(-100, 4, 12));
    }

    #[test]
    fn a_step_that_forces_a_capture_is_reduced_less() {
        let [forcing, idle] = [true, false].map(|forces| reduction(8, 3, promise(0, 0, forces)));
        assert!(forcing < idle);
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
