use std::ops::Range;

use lasca_rules::Move;

use crate::{Score, Value};

/// A result that the search has proved for the side to move, with the plies until it happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    Win(u8),
    Loss(u8),
    Draw,
}

/// A position in the tree. The position itself is not kept; a descent plays the moves again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// The move that leads here. Only a root has none.
    pub played: Option<Move>,
    /// That move's share of the parent's policy.
    pub prior: f32,
    /// The evaluator's opinion. A capture has none: it is judged by what follows.
    pub estimate: Option<Value>,
    pub value: Value,
    pub visits: u32,
    pub first_child: u32,
    pub child_count: u16,
    pub proof: Option<Proof>,
}

impl Node {
    #[inline]
    pub(super) const fn new(played: Option<Move>, prior: f32) -> Self {
        Self {
            played,
            prior,
            estimate: None,
            value: Value::DRAW,
            visits: 0,
            first_child: 0,
            child_count: 0,
            proof: None,
        }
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
