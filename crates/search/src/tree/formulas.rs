//! The arithmetic of tree search, as pure functions of a node and its children.

use super::node::{Node, Proof};
use crate::Value;

/// How much worse than its parent an untried move is assumed to be.
const FIRST_PLAY_REDUCTION: f32 = 0.1;

/// The child with the highest PUCT score (Silver et al., 2017), leaving out refuted moves.
#[inline]
pub(super) fn puct(parent: &Node, children: &[Node], exploration: f32) -> usize {
    let scale = exploration * (parent.visits as f32).sqrt();
    let untried = parent.value.get() - FIRST_PLAY_REDUCTION;
    let mut best = (0, f32::NEG_INFINITY);
    for (index, child) in children.iter().enumerate() {
        let q = if child.visits == 0 { untried } else { child.q() };
        let score = q + scale * child.prior / (1 + child.visits) as f32;
        if score > best.1 && !child.is_refuted() {
            best = (index, score);
        }
    }
    best.0
}

/// A node's value: the mean over its visits, mixed with the value of its best move.
///
/// The mean alone is slow to see the one move that works, and Lasca is full of those.
#[inline]
pub(super) fn backup(estimate: Option<Value>, children: &[Node], minimax: f32) -> Value {
    let (mut sum, mut weight) = estimate.map_or((0.0, 0.0), |value| (value.get(), 1.0));
    let (mut best, mut untried) = (-1.0_f32, 0.0);
    for child in children {
        if child.visits == 0 {
            untried += child.prior;
        } else if !child.is_refuted() {
            best = if child.q() > best { child.q() } else { best };
            sum += child.q() * child.visits as f32;
            weight += child.visits as f32;
        }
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

/// How good a move is to play: its value, less an allowance for a shallow look.
pub(super) fn merit(child: &Node) -> f32 {
    const DOUBT: f32 = 0.2;
    match child.proof {
        Some(Proof::Draw) => 0.0,
        Some(_) => child.move_score().hundredths() as f32,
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
        Node { visits, value: Value::of_mover(-q), ..Node::new(None, prior) }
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
