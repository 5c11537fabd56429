use std::ops::Range;

use lasca_rules::{Move, Outcome};

use crate::{Score, Value};

/// A result that the search has proved for the side to move, with the plies until it happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    Win(u8),
    Loss(u8),
    Draw,
}

impl Proof {
    /// The result of a game that is over. Only the side to move can have lost.
    #[inline]
    pub(super) const fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(_) => Self::Loss(0),
            Outcome::Draw => Self::Draw,
        }
    }
}

/// A move and what is known about the position after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// The move that leads here. Only a root has none.
    pub played: Option<Move>,
    /// That move's share of the parent's policy.
    pub prior: f32,
    /// The evaluator's opinion, or NaN at a forced move or a capture: see [`Self::estimate`].
    estimate: Value,
    /// A draw until the first visit.
    pub value: Value,
    pub visits: u32,
    /// Where the tree keeps the position, once the node has children.
    pub position: u32,
    pub first_child: u32,
    pub child_count: u16,
    pub proof: Option<Proof>,
}

impl Node {
    #[inline]
    pub(super) const fn new(played: Option<Move>, prior: f32) -> Self {
        let estimate = Value::of_mover(f32::NAN);
        Self {
            played,
            prior,
            estimate,
            value: Value::DRAW,
            visits: 0,
            position: 0,
            first_child: 0,
            child_count: 0,
            proof: None,
        }
    }

    /// A node that is given its value along with its siblings, which counts as its first visit.
    #[inline]
    pub(super) const fn visited(played: Move) -> Self {
        Self { visits: 1, ..Self::new(Some(played), 0.0) }
    }

    /// The evaluator's opinion. A forced move or a capture has none: it is judged by what follows.
    #[inline]
    pub(super) fn estimate(&self) -> Option<Value> {
        (!self.estimate.get().is_nan()).then_some(self.estimate)
    }

    #[inline]
    pub(super) fn set_estimate(&mut self, value: Value) {
        (self.estimate, self.value) = (value, value);
    }

    /// 1 before the first visit and 0 after it, to multiply by in place of a branch.
    #[inline]
    pub(super) fn is_untried(&self) -> f32 {
        f32::from_bits(1.0_f32.to_bits() * u32::from(self.visits == 0))
    }

    #[inline]
    pub(super) fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }

    /// The worth of the move that leads here, to the side that plays it.
    #[inline]
    pub(super) const fn q(&self) -> f32 {
        self.value.for_opponent().get()
    }

    /// Whether the move that leads here is proved to lose.
    #[inline]
    pub(super) const fn is_refuted(&self) -> bool {
        matches!(self.proof, Some(Proof::Win(_)))
    }

    /// [`Self::q`] as a score, which can also tell how far off a proved result is.
    pub(super) fn move_score(&self) -> Score {
        match self.proof {
            Some(Proof::Win(plies)) => Score::loss_in(usize::from(plies) + 1),
            Some(Proof::Loss(plies)) => -Score::loss_in(usize::from(plies) + 1),
            _ => self.value.for_opponent().into(),
        }
    }

    #[inline]
    pub(super) fn prove(&mut self, proof: Proof) {
        self.proof = Some(proof);
        self.value = match proof {
            Proof::Win(_) => Value::WIN,
            Proof::Loss(_) => Value::LOSS,
            Proof::Draw => Value::DRAW,
        };
    }
}
