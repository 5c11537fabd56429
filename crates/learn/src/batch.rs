use lasca_rules::{Move, Position, Rules};
use lasca_search::Value;

use crate::Inputs;
use crate::ragged::Ragged;

/// What the network should say about a position.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The expected result.
    pub value: Value,
    /// A probability for each legal move.
    pub policy: &'a [f32],
}

/// Positions with their targets.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(crate) inputs: Inputs,
    pub(crate) chances: Vec<f32>,
    /// 1 where the value is trained, and 0 elsewhere.
    pub(crate) is_valued: Vec<f32>,
    pub(crate) policies: Ragged<f32>,
}

impl Batch {
    /// Adds a position with its legal moves, in the order of the target's policy.
    pub fn push(&mut self, rules: Rules, position: &Position, moves: &[Move], target: Target<'_>) {
        assert_eq!(moves.len(), target.policy.len(), "a policy has a probability for each move");
        self.inputs.push(rules, position, moves);
        self.chances.push(target.value.chances());
        // Both searches play captures out, so the value head spends nothing on those positions.
        self.is_valued.push(f32::from(!position.must_capture()));
        self.policies.push(target.policy.iter().copied());
    }

    pub(crate) fn join(parts: &[Self]) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.inputs.append(&part.inputs);
            whole.chances.extend(&part.chances);
            whole.is_valued.extend(&part.is_valued);
            whole.policies.append(&part.policies);
        }
        whole
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.chances.len()
    }

    /// Whether it has no positions.
    pub fn is_empty(&self) -> bool {
        self.chances.is_empty()
    }

    /// The positions without their targets.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }
}
