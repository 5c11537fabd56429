//! Evaluating the leaves of many searches at once.

use burn::tensor::Tensor;
use lasca_rules::{Move, Position, Rules};
use lasca_search::{Tree, Value};

use crate::failure::read;
use crate::{Failure, Inputs, Model};

/// On a CPU, a pass over more leaves than this outgrows the cache.
const CPU_PASS: usize = 64;

impl Model {
    /// The most leaves that it pays to hand to one call of [`Self::expand`].
    pub fn leaves_a_pass(&self) -> usize {
        if self.device.is_cpu() { CPU_PASS } else { usize::MAX }
    }

    /// Evaluates the leaf that each tree is waiting on, in one pass, and hands each its answer.
    pub fn expand(&self, rules: Rules, trees: &mut [&mut Tree]) -> Result<(), Failure> {
        if trees.is_empty() {
            return Ok(());
        }
        let mut inputs = Inputs::default();
        trees.iter().for_each(|tree| inputs.push(rules, tree.leaf().position, tree.leaf().moves));
        let answers = self.answer(&inputs)?;
        for (tree, answer) in trees.iter_mut().zip(answers.chunks(answers.len() / inputs.len())) {
            tree.expand(|_, logits| {
                logits.copy_from_slice(&answer[1..=logits.len()]);
                Value::from_log_odds(answer[0])
            });
        }
        Ok(())
    }

    /// One position's value, and a logit for each of its legal `moves`.
    pub fn evaluate(
        &self,
        rules: Rules,
        position: &Position,
        moves: &[Move],
    ) -> Result<(Value, Vec<f32>), Failure> {
        let mut inputs = Inputs::default();
        inputs.push(rules, position, moves);
        let answer = self.answer(&inputs)?;
        Ok((Value::from_log_odds(answer[0]), answer[1..=moves.len()].to_vec()))
    }

    /// A row for each position: its log-odds, and then its moves' logits. Joined, they come back
    /// from a GPU in one wait.
    fn answer(&self, inputs: &Inputs) -> Result<Vec<f32>, Failure> {
        let prediction = self.forward(inputs);
        read(Tensor::cat(vec![prediction.log_odds, prediction.moves], 1))
    }
}
