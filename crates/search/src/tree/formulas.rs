//! The arithmetic of tree search, as pure functions of a node and its children.

use super::TreeKind;
use super::node::{Node, Proof};
use crate::Value;

/// How much worse than its parent an untried move is assumed to be.
const FIRST_PLAY_REDUCTION: f32 = 0.1;

/// The child with the highest PUCT score (Silver et al., 2017), leaving out refuted moves.
#[inline]
pub(super) fn puct(parent: &Node, children: &[Node], exploration: f32) -> usize {
    let scale = exploration * (parent.visits as f32).sqrt();
    let untried = parent.value.get() - FIRST_PLAY_REDUCTION;
    highest(children, |child| {
        let q = child.q() + untried * child.is_untried();
        q + scale * child.prior / (child.visits as f32 + 1.0)
    })
}

/// The child with the highest value plus a bonus that falls with its visits, leaving out refuted moves.
#[inline]
pub(super) fn best_first(parent: &Node, children: &[Node], exploration: f32) -> usize {
    let scale = exploration * (parent.visits as f32).sqrt() * parent.value.spread();
    highest(children, |child| child.q() + scale / child.visits as f32)
}

/// The index of the child with the highest score, of those that are not refuted. No score is below -2.
#[inline]
fn highest(children: &[Node], score: impl Fn(&Node) -> f32) -> usize {
    // The scores are made positive, so that their bits sort as they do, and the index goes in the
    // lowest. That finds the best with no branch to mispredict.
    let rank = |(index, child): (usize, &Node)| {
        let bits = u64::from((2.0 + score(child)).to_bits());
        (bits * u64::from(!child.is_refuted())) << 16 | index as u64
    };
    children.iter().enumerate().map(rank).fold(0, u64::max) as u16 as usize
}

/// The value of a node's best move, and whether any of its moves has a proved result.
#[inline]
pub(super) fn minimax(children: &[Node]) -> (Value, bool) {
    let (best, has_proof) = children.iter().fold((-1.0, false), |(best, has_proof), child| {
        (if child.q() > best { child.q() } else { best }, has_proof | child.proof.is_some())
    });
    (Value::of_mover(best), has_proof)
}

/// A node's value under PUCT: the mean over its visits, mixed with the value of its best move.
///
/// The mean alone is slow to see the one move that works, and Lasca is full of those.
#[inline]
pub(super) fn backup(estimate: Option<Value>, children: &[Node], minimax: f32) -> Value {
    let (mut sum, mut weight) = estimate.map_or((0.0, 0.0), |value| (value.get(), 1.0));
    let (mut best, mut untried) = (-1.0_f32, 0.0);
    for child in children {
        let q = child.q() - 2.0 * child.is_untried();
        let visits = (child.visits * u32::from(!child.is_refuted())) as f32;
        best = if q > best { q } else { best };
        untried += child.prior * child.is_untried();
        sum += q * visits;
        weight += visits;
    }
    // While moves are untried, one of them may yet live up to the estimate.
    best += untried * estimate.map_or(0.0, |value| (value.get() - best).max(0.0));
    let mean = if weight > 0.0 { sum / weight } else { best };
    Value::of_mover(mean + minimax * (best - mean))
}

/// What the children's proofs prove: a win if one loses, and otherwise nothing until all are known.
pub(super) fn proof(children: &[Node]) -> Option<Proof> {
    let losses = children.iter().filter_map(|child| match child.proof {
        Some(Proof::Loss(plies)) => Some(plies),
        _ => None,
    });
    if let Some(quickest) = losses.min() {
        return Some(Proof::Win(quickest.saturating_add(1)));
    }
    children.iter().try_fold(Proof::Loss(0), |so_far, child| match (so_far, child.proof?) {
        (Proof::Loss(longest), Proof::Win(plies)) => {
            Some(Proof::Loss(longest.max(plies.saturating_add(1))))
        }
        _ => Some(Proof::Draw),
    })
}

/// How good a move is to play: its value, less under PUCT an allowance for a shallow look.
#[inline]
pub(super) fn merit(kind: TreeKind, child: &Node) -> f32 {
    const DOUBT: f32 = 0.2;
    match child.proof {
        Some(Proof::Draw) => 0.0,
        Some(_) => child.move_score().hundredths() as f32,
        None if kind == TreeKind::BestFirst => child.q(),
        None if child.visits == 0 => child.prior - 3.0,
        None => child.q() - DOUBT / (child.visits as f32).sqrt(),
    }
}

/// Turns logits into probabilities, in place.
#[inline]
pub(super) fn softmax(logits: &mut [f32]) {
    let largest = logits.iter().fold(f32::NEG_INFINITY, |a, &b| if b > a { b } else { a });
    logits.iter_mut().for_each(|logit| *logit = (*logit - largest).exp());
    let scale = logits.iter().sum::<f32>().recip();
    logits.iter_mut().for_each(|weight| *weight *= scale);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn child(prior: f32, visits: u32, q: f32) -> Node {
        let mut node = Node::new(None, prior);
        (node.visits, node.value) = (visits, Value::of_mover(-q));
        node
    }

    fn proved(proof: Proof) -> Node {
        let mut node = child(0.5, 1, 0.0);
        node.prove(proof);
        node
    }

    #[test]
    fn puct_trades_value_against_prior() {
        // The scores are 0.5 + c × 0.1 and 0.1 + c × 0.8.
        let (parent, children) = (child(1.0, 4, 0.0), [child(0.2, 3, 0.5), child(0.8, 1, 0.1)]);
        assert_eq!([0.5, 0.6].map(|c| puct(&parent, &children, c)), [0, 1]);
    }

    #[test]
    fn best_first_turns_to_a_less_visited_move_sooner_in_a_level_position() {
        // The scores are 0.5 + b / 4 and 0.2 + b, where b is 2 × c × the parent's spread.
        let children = [child(0.0, 4, 0.5), child(0.0, 1, 0.2)];
        let chosen = |(q, c): (f32, f32)| best_first(&child(0.0, 4, q), &children, c);
        assert_eq!([(0.0, 0.18), (0.0, 0.2), (0.5, 0.2)].map(chosen), [0, 1, 0]);
    }

    #[test]
    fn a_backup_runs_from_the_mean_to_the_best_move() {
        let children = [child(0.5, 1, 0.75), child(0.5, 2, -0.5)];
        let value = |minimax: f32| backup(Some(Value::of_mover(0.25)), &children, minimax).get();
        assert_eq!([0.0, 0.5, 1.0].map(value), [0.0, 0.375, 0.75]);
    }

    #[test]
    fn one_bad_move_does_not_condemn_a_position_with_untried_ones() {
        let children = [child(0.25, 1, -1.0), child(0.75, 0, 0.0)];
        assert_eq!(backup(Some(Value::DRAW), &children, 1.0).get(), -0.25);
    }

    #[test]
    fn proofs_take_the_quickest_win_and_the_longest_loss() {
        use Proof::{Draw, Loss, Win};
        assert_eq!(proof(&[Loss(4), Win(1), Loss(2)].map(proved)), Some(Win(3)));
        assert_eq!(proof(&[Win(5), Win(1)].map(proved)), Some(Loss(6)));
        assert_eq!(proof(&[Win(5), Draw, Win(1)].map(proved)), Some(Draw));
        assert_eq!(proof(&[proved(Win(5)), child(0.5, 0, 0.0)]), None);
    }
}
