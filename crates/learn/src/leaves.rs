//! Evaluating the leaves of many searches at once.

use burn::tensor::Tensor;
use lasca_rules::Rules;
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
        // Joined, they come back from a GPU in one wait.
        let prediction = self.forward(&inputs);
        let answers = read(Tensor::cat(vec![prediction.log_odds, prediction.moves], 1))?;
        for (tree, answer) in trees.iter_mut().zip(answers.chunks(answers.len() / inputs.len())) {
            tree.expand(|_, logits| {
                logits.copy_from_slice(&answer[1..=logits.len()]);
                Value::from_log_odds(answer[0])
            });
        }
        Ok(())
    }
}
