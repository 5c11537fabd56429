use burn::tensor::activation::{log_sigmoid, log_softmax};
use burn::tensor::{Tensor, TensorData};

use crate::failure::read;
use crate::{Batch, Failure, Prediction};

/// Mean cross-entropies, in nats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    /// Of the mover's chances, over positions with no capture to make.
    pub value: f32,
    /// Of the policy, over legal moves only. It is NaN if no position had a policy target.
    pub policy: f32,
}

/// The positions over which each loss is a mean.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts {
    value: f32,
    policy: f32,
}

impl Counts {
    pub(crate) fn of<'a>(parts: impl IntoIterator<Item = &'a Batch>) -> Self {
        parts.into_iter().fold(Self { value: 0.0, policy: 0.0 }, |counts, part| Self {
            value: counts.value + part.is_valued.iter().sum::<f32>(),
            policy: counts.policy + part.policies.len() as f32,
        })
    }
}

/// The value loss and the policy loss, as tensors.
pub(crate) struct LossTensors {
    value: Tensor<1>,
    policy: Option<Tensor<1>>,
}

impl LossTensors {
    pub(crate) fn new(
        Prediction { log_odds, moves }: Prediction,
        batch: &Batch,
        counts: Counts,
    ) -> Self {
        let device = log_odds.device();
        let column = |values: &[f32]| {
            Tensor::<2>::from_data(TensorData::new(values.to_vec(), [batch.len(), 1]), &device)
        };
        // -t ln σ(z) - (1 - t) ln σ(-z), where ln σ(-z) = ln σ(z) - z.
        let value = log_odds.clone() * (-column(&batch.chances) + 1.0) - log_sigmoid(log_odds);
        let policy = |moves: Tensor<2>| {
            let policies = Tensor::from_data(batch.policies.padded(|&share| share, 0.0), &device);
            -(log_softmax(moves, 1) * policies).sum() / counts.policy
        };
        Self {
            value: (value * column(&batch.is_valued)).sum() / counts.value.max(1.0),
            policy: moves.map(policy),
        }
    }

    pub(crate) fn total(self, policy_weight: f32) -> Tensor<1> {
        match self.policy {
            Some(policy) => self.value + policy * policy_weight,
            None => self.value,
        }
    }

    pub(crate) fn read(self) -> Result<Losses, Failure> {
        let policy = self.policy.map(read).transpose()?.map_or(f32::NAN, |loss| loss[0]);
        Ok(Losses { value: read(self.value)?[0], policy })
    }
}
