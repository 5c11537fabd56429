//! Pruning and reductions. A *lead* is a static estimate less beta or alpha, in the units of a score.
//! The margins were tuned by SPSA on games.

use lasca_rules::Position;

use super::table::{Bound, Entry};
use crate::Score;
use crate::stand_pat::risks_zugzwang;

/// Deepest remaining depth at which a node may be pruned.
const MAX_PRUNING_DEPTH: i32 = 4;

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

/// Reverse futility pruning: whether an estimate beats beta by more than `depth` plies are likely to undo.
#[inline]
pub(super) fn is_reverse_futile(lead: i32, depth: i32) -> bool {
    depth <= MAX_PRUNING_DEPTH && lead >= 33 + 32 * depth
}

/// Futility pruning at depth 1, and late move pruning once many moves were `tried` at depth 3 or less.
/// Returns the score to give an [idle](crate::stand_pat::is_idle) move, if it need not be searched.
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

/// Lazy evaluation: a bound to return for a leaf whose `lazy` score is far outside the window.
#[inline]
pub(super) fn lazy_bound(lazy: Score, alpha: Score, beta: Score) -> Option<Score> {
    if lazy - 115 >= beta && !beta.is_forced() {
        Some(lazy - 86)
    } else {
        (lazy + 200 <= alpha && !alpha.is_forced()).then_some(lazy + 133)
    }
}

/// A cutoff for a side at depth 1 or less that has a choice of captures, and whose `lazy` score beats
/// `beta` before it makes one.
#[inline]
pub(super) fn capture_cutoff(lazy: Score, depth: i32, beta: Score) -> Option<Score> {
    Some(lazy - 48).filter(|&lead| depth <= 1 && lead >= beta && !beta.is_forced())
}

/// Whether a transposition table `entry`, whose score here is `score`, ends a null-window search to
/// `depth`. A shallower entry needs a margin that grows with the missing depth.
#[inline]
pub(super) fn table_cutoff(entry: Entry, score: Score, depth: i32, beta: Score) -> bool {
    let is_answer = entry.bound != if score >= beta { Bound::Upper } else { Bound::Lower };
    is_answer
        && match depth - i32::from(entry.depth) {
            ..=0 => true,
            missing @ ..=MAX_PRUNING_DEPTH => {
                !(score.is_forced() || beta.is_forced())
                    && (score.0 - beta.0).abs() >= 48 * (missing + 1)
            }
            _ => false,
        }
}

/// A quiet position's depth, reduced if its estimate is far to either side of beta. A position that
/// `is_new` to the table is reduced again (internal iterative reduction).
#[inline]
pub(super) fn reduced_depth(depth: i32, lead: i32, is_new: bool) -> i32 {
    let lead = lead * (80 + 5 * depth.min(14)) / 100;
    let spared = if lead >= 0 { ((lead + 10) / 61).min(5) } else { ((-lead - 30) / 143).min(3) };
    let depth = (depth - spared).max(1);
    if is_new && depth >= 4 { depth - 2 } else { depth }
}

/// How much less to reduce a move, in hundredths of a ply: for a high history `priority`, for a `lead`
/// over alpha, and for forcing a capture, as each move of a combination does.
#[inline]
pub(super) fn reduction_bonus(priority: i32, lead: i32, forces_capture: bool) -> i32 {
    priority.clamp(-8000, 8000) / 62
        + lead.clamp(-200, 100) * 31 / 100
        + 90 * i32::from(forces_capture)
}

/// Late move reduction: the plies taken off a move that comes after `tried` others. That is about
/// `0.35 + 0.63 ln d ln n`, less its [`reduction_bonus`].
#[inline]
pub(super) fn reduction(depth: i32, tried: usize, reduction_bonus: i32) -> i32 {
    const LN_HUNDREDTHS: [i32; 16] =
        [0, 0, 69, 110, 139, 161, 179, 195, 208, 220, 230, 240, 248, 256, 264, 271];
    let product = LN_HUNDREDTHS[depth.min(15) as usize] * LN_HUNDREDTHS[(tried + 1).min(15)];
    ((35 + product * 63 / 10_000 - reduction_bonus) / 100).min(depth - 1).max(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shallower_entry_settles_only_a_clear_case() {
        let settled = |bound: Bound, score: i32, depth: i32| {
            let entry = Entry { score: Score(score), bound, depth: 3, best: None };
            table_cutoff(entry, entry.score, depth, Score::DRAW)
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
        assert_eq!([20, 0, -20].map(|lead| reduced_depth(10, lead, false)), [10; 3]);
        for lead in [400, -400] {
            assert!(reduced_depth(10, lead, false) < 10);
            assert_eq!(reduced_depth(2, lead, true), 1);
        }
    }

    #[test]
    fn a_late_idle_move_is_futile_only_at_a_low_depth_and_below_alpha() {
        let is_futile = |estimate: i32, depth: i32, tried: usize| {
            futile_score(Score(estimate), depth, tried, Score::DRAW).is_some()
        };
        assert!(is_futile(-10, 2, 8) && is_futile(-100, 1, 0));
        assert!(!is_futile(-100, 2, 1) && !is_futile(10, 2, 8) && !is_futile(-100, 4, 12));
    }

    #[test]
    fn a_step_that_forces_a_capture_is_reduced_less() {
        let [forcing, idle] =
            [true, false].map(|forces| reduction(8, 3, reduction_bonus(0, 0, forces)));
        assert!(forcing < idle);
    }

    #[test]
    fn a_lazy_score_bounds_a_leaf_only_far_outside_a_window_that_is_not_about_a_forced_result() {
        let bound = |lazy: i32, alpha: Score| lazy_bound(Score(lazy), alpha, alpha + 1);
        assert!(bound(500, Score::DRAW).is_some_and(|score| (1..500).contains(&score.0)));
        assert!(bound(-500, Score::DRAW).is_some_and(|score| (-499..=0).contains(&score.0)));
        assert_eq!([bound(50, Score::DRAW), bound(-50, Score::DRAW)], [None; 2]);
        assert_eq!([bound(500, Score::loss_in(9)), bound(-500, -Score::loss_in(9))], [None; 2]);
    }
}
