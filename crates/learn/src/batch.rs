use lasca_net::Shape;
use lasca_rules::{Move, Position, Rules};
use lasca_search::Value;

use crate::Inputs;
use crate::ragged::Ragged;

/// What the network should say about a position.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The expected result.
    pub value: Value,
    /// The position's legal moves, or none if the policy is not to learn from it.
    pub moves: &'a [Move],
    /// A probability for each of those moves.
    pub policy: &'a [f32],
}

/// Positions with their targets.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) inputs: Inputs,
    pub(crate) chances: Vec<f32>,
    /// 1 where the value is trained, and 0 elsewhere.
    pub(crate) is_valued: Vec<f32>,
    /// A row for each position that has moves.
    pub(crate) policies: Ragged<f32>,
}

impl Batch {
    /// An empty batch for a network of this shape.
    pub fn new(rules: Rules, shape: Shape) -> Self {
        Self {
            inputs: Inputs::new(rules, shape),
            chances: Vec::new(),
            is_valued: Vec::new(),
            policies: Ragged::default(),
        }
    }

    /// Adds a position.
    pub fn push(&mut self, position: &Position, Target { value, moves, policy }: Target<'_>) {
        assert_eq!(moves.len(), policy.len(), "a policy has a probability for each move");
        self.inputs.push(position, moves);
        self.chances.push(value.chances());
        // Both searches play captures out, so the value head spends nothing on those positions.
        self.is_valued.push(f32::from(!position.must_capture()));
        if !moves.is_empty() {
            self.policies.push(policy.iter().copied());
        }
    }

    /// There must be a part.
    pub(crate) fn join(parts: &[Self]) -> Self {
        let mut whole = parts[0].clone();
        for part in &parts[1..] {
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
