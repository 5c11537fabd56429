//! Holding a device to the CPU's answers.

use std::slice::from_ref;

use lasca_net::Weights;
use serde::Serialize;

use crate::failure::read;
use crate::{Batch, Device, Failure, Learner, Model};

/// How far a device's results are from the CPU's.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Agreement {
    /// The largest difference in a value's log-odds or a move's logit.
    pub logit_gap: f32,
    /// The largest, over the layers, of the norm of the difference in the gradient, as a share of
    /// the gradient's own.
    pub gradient_gap: f32,
}

impl Agreement {
    /// The gaps that rounding can explain. Half precision and NVIDIA's TF32 both keep 10 bits of
    /// mantissa, and the first bound is half of that which play in integers is held to.
    pub const TOLERATED: Self = Self { logit_gap: 0.05, gradient_gap: 0.05 };

    /// Compares the outputs and the gradients on one batch, some of which must have moves.
    pub fn measure(weights: &Weights, device: &Device, batch: &Batch) -> Result<Self, Failure> {
        let results = |device: &Device| {
            let prediction = Model::new(weights, device).forward(batch.inputs());
            let moves = prediction.moves.expect("the batch has moves");
            let logits = [read(prediction.log_odds)?, read(moves)?].concat();
            let learner = Learner::new(weights, device);
            Ok::<_, Failure>((logits, learner.gradients(weights.shape(), from_ref(batch), 1.0)?))
        };
        let ((logits, gradients), (cpu_logits, cpu_gradients)) =
            (results(device)?, results(&Device::default())?);
        let share = |(own, cpu): (&Vec<f32>, &Vec<f32>)| {
            norm(differences(own, cpu)) / norm(cpu.iter().copied()).max(f32::MIN_POSITIVE)
        };
        Ok(Self {
            logit_gap: largest(differences(&logits, &cpu_logits)),
            gradient_gap: largest(gradients.iter().zip(&cpu_gradients).map(share)),
        })
    }

    /// Whether rounding can explain both gaps.
    pub fn is_tolerable(self) -> bool {
        self.logit_gap <= Self::TOLERATED.logit_gap
            && self.gradient_gap <= Self::TOLERATED.gradient_gap
    }
}

fn differences(a: &[f32], b: &[f32]) -> impl Iterator<Item = f32> {
    a.iter().zip(b).map(|(a, b)| (a - b).abs())
}

fn norm(values: impl Iterator<Item = f32>) -> f32 {
    values.map(|value| value * value).sum::<f32>().sqrt()
}

/// NaN counts as the largest of all.
fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f32::abs).max_by(f32::total_cmp).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_is_no_number_is_not_tolerated() {
        let logit_gap = largest([0.01, -f32::NAN, 0.02].into_iter());
        assert!(!Agreement { logit_gap, gradient_gap: 0.0 }.is_tolerable());
    }
}
