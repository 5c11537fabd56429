//! Evaluating the leaves of many searches at once.

use burn::tensor::Tensor;
use lasca_rules::{Move, Position, Rules};
use lasca_search::{Tree, Value};

use crate::failure::read;
use crate::{Failure, Inputs, Model};

/// On a CPU, a pass over the leaves of more trees than this outgrows the cache.
const CPU_PASS: usize = 64;

impl Model {
    /// The most trees that it pays to hand to one call of [`Self::expand`].
    pub fn trees_a_pass(&self) -> usize {
        if self.device.is_cpu() { CPU_PASS } else { usize::MAX }
    }

    /// Evaluates the leaves that the trees are waiting on, in one pass, and hands each its answers.
    pub fn expand(&self, rules: Rules, trees: &mut [&mut Tree]) -> Result<(), Failure> {
        let mut inputs = Inputs::new(rules, self.shape);
        let leaves = trees.iter().flat_map(|tree| tree.leaves());
        leaves.for_each(|leaf| inputs.push(leaf.position, leaf.moves));
        if inputs.len() == 0 {
            return Ok(());
        }
        let (log_odds, all_logits) = self.answer(&inputs)?;
        let (mut log_odds, mut rows) =
            (log_odds.into_iter(), all_logits.chunks(inputs.moves.widest()));
        for tree in trees {
            tree.expand(|_, logits| {
                if !logits.is_empty() {
                    let row = rows.next().expect("each leaf with moves has a row");
                    logits.copy_from_slice(&row[..logits.len()]);
                }
                Value::from_log_odds(log_odds.next().expect("each leaf has a value"))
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
        let mut inputs = Inputs::new(rules, self.shape);
        inputs.push(position, moves);
        let (log_odds, logits) = self.answer(&inputs)?;
        Ok((Value::from_log_odds(log_odds[0]), logits))
    }

    /// Each position's log-odds, and a padded row of logits for each that has moves.
    fn answer(&self, inputs: &Inputs) -> Result<(Vec<f32>, Vec<f32>), Failure> {
        let prediction = self.forward(inputs);
        // Joined, the two come back from a GPU in one wait.
        let outputs = [prediction.log_odds].into_iter().chain(prediction.moves);
        let columns: Vec<Tensor<2>> = outputs.map(|output| output.reshape([-1, 1])).collect();
        let mut log_odds = read(Tensor::cat(columns, 0))?;
        let logits = log_odds.split_off(inputs.len());
        Ok((log_odds, logits))
    }
}
