use burn::tensor::{Tensor, activation::log_softmax};
use serde::{Deserialize, Serialize};

use crate::{Batch, Prediction};

/// Mean cross-entropies, in nats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    /// Of the win, draw and loss head.
    pub value: f32,
    /// Of the policy, over legal moves only.
    pub policy: f32,
}

/// The value loss and the policy loss, as tensors.
pub(crate) struct LossTensors {
    value: Tensor<1>,
    policy: Tensor<1>,
}

impl LossTensors {
    pub(crate) fn new(prediction: Prediction, batch: &Batch) -> Self {
        let device = prediction.results.device();
        Self {
            value: cross_entropy(prediction.results, batch.result_targets(&device))
                / batch.valued_positions().max(1.0),
            policy: cross_entropy(prediction.moves, batch.policy_targets(&device))
                / batch.len() as f32,
        }
    }

    pub(crate) fn total(&self, policy_weight: f32) -> Tensor<1> {
        self.value.clone() + self.policy.clone() * policy_weight
    }

    pub(crate) fn read(self) -> Losses {
        Losses { value: self.value.into_scalar(), policy: self.policy.into_scalar() }
    }
}

fn cross_entropy(logits: Tensor<2>, targets: Tensor<2>) -> Tensor<1> {
    -(log_softmax(logits, 1) * targets).sum()
}
