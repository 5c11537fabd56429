//! Evaluating many positions at once, such as the leaves of many searches.

use burn::tensor::Tensor;
use lasca_net::features::{Features, Patterns};
use lasca_net::{Shape, policy};
use lasca_rules::{Move, Position, Rules};
use lasca_search::{Leaf, Value};
use rayon::prelude::*;

use crate::boards::Boards;
use crate::failure::read;
use crate::{Failure, Model};

/// Positions that are encoded for a model: one thread's part of a batch.
#[derive(Clone, Debug)]
pub struct Leaves {
    rules: Rules,
    has_patterns: bool,
    boards: Boards,
    wants_policy: bool,
}

/// What a model says of some [`Leaves`], to be taken in their order.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// For each leaf its log-odds, and then the logit of each slot if a policy was wanted.
    rows: Vec<f32>,
    width: usize,
    taken: usize,
}

impl Leaves {
    /// None yet, for a network of this shape.
    pub fn new(rules: Rules, shape: Shape) -> Self {
        let has_patterns = shape.has_patterns();
        Self { rules, has_patterns, boards: Boards::default(), wants_policy: false }
    }

    /// Encodes one more.
    pub fn push(&mut self, Leaf { position, moves }: Leaf<'_>) {
        let patterns = self.has_patterns.then(|| Patterns::of(position));
        self.boards.push(&Features::of(self.rules, position), patterns.as_ref());
        self.wants_policy |= !moves.is_empty();
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.boards.len()
    }

    /// Whether it has no positions.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Answers {
    /// Those of a network that finds every position level and every move alike, for timing the rest.
    pub fn level(leaves: &Leaves) -> Self {
        let width = if leaves.wants_policy { 1 + policy::SLOTS } else { 1 };
        Self { rows: vec![0.0; leaves.len() * width], width, taken: 0 }
    }

    /// Returns the value of the next leaf, and writes a logit for each of its moves.
    pub fn take(&mut self, Leaf { position, moves }: Leaf<'_>, logits: &mut [f32]) -> Value {
        let row = &self.rows[self.taken * self.width..];
        self.taken += 1;
        for (&played, logit) in moves.iter().zip(logits) {
            let terms = policy::terms(position.mover(), played);
            *logit = terms.map(|(slot, weight)| weight * row[1 + slot]).sum();
        }
        Value::from_log_odds(row[0])
    }
}

impl Model {
    /// Answers each part of a batch. A GPU takes them all in one pass. A CPU takes each in a pass
    /// of its own, which stays in the cache, on the current `rayon` pool.
    pub fn answer(&self, parts: &[Leaves]) -> Result<Vec<Answers>, Failure> {
        if !self.device.is_cpu() {
            return self.pass(parts);
        }
        let passes = parts.par_chunks(1).map(|part| self.pass(part));
        Ok(passes.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// One position's value, and a logit for each of its legal `moves`.
    pub fn evaluate(
        &self,
        rules: Rules,
        position: &Position,
        moves: &[Move],
    ) -> Result<(Value, Vec<f32>), Failure> {
        let (leaf, mut leaves) = (Leaf { position, moves }, Leaves::new(rules, self.shape));
        leaves.push(leaf);
        let mut logits = vec![0.0; moves.len()];
        Ok((self.pass(&[leaves])?[0].take(leaf, &mut logits), logits))
    }

    fn pass(&self, parts: &[Leaves]) -> Result<Vec<Answers>, Failure> {
        let mut boards = Boards::default();
        parts.iter().for_each(|part| boards.append(&part.boards));
        if boards.len() == 0 {
            return Ok(vec![Answers::default(); parts.len()]);
        }
        if !self.device.is_cpu() {
            boards.pad();
        }
        let activations = self.activations(&boards);
        let mut output = self.log_odds(activations.clone());
        if parts.iter().any(|part| part.wants_policy) {
            output = Tensor::cat(vec![output, self.slot_logits(activations)], 1);
        }
        let (width, all) = (output.dims()[1], read(output)?);
        let mut rest = &all[..];
        let answers = |part: &Leaves| {
            let rows = rest.split_off(..part.len() * width).expect("each leaf has a row");
            Answers { rows: rows.to_vec(), width, taken: 0 }
        };
        Ok(parts.iter().map(answers).collect())
    }
}
