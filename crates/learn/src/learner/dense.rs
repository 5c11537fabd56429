//! Training with every layer in `burn`. It runs towers and GPUs, and defines what the sparse path
//! must compute.

use burn::tensor::Tensor;
use lasca_net::{Layer, Shape, Weights};

use crate::LearnerState;
use crate::failure::{read, read_weights};
use crate::loss::{Counts, LossTensors};
use crate::optimiser::{AdaGradLayer, AdamWLayer, Step};
use crate::{Batch, Device, Failure, Losses, Model, Precision};

/// In half precision the loss is multiplied by this, so that small gradients do not round to zero
/// on their way back. It leaves room for a gradient of 64.
const LOSS_SCALE: f32 = 1024.0;

#[derive(Clone, Debug)]
pub(super) struct DenseLearner {
    shape: Shape,
    device: Device,
    /// Every layer but the pattern table, in order.
    layers: Vec<AdamWLayer>,
    patterns: Option<AdaGradLayer>,
}

impl DenseLearner {
    pub(super) fn new(state: &LearnerState, device: &Device) -> Self {
        let shape = state.model.shape();
        let load = |layer: Layer| AdamWLayer::new(state, layer, &device.burn);
        Self {
            shape,
            device: device.clone(),
            layers: shape.without_patterns().layers().map(load).collect(),
            patterns: shape.has_patterns().then(|| AdaGradLayer::new(state, &device.burn)),
        }
    }

    pub(super) fn state(&self, steps: u64) -> Result<LearnerState, Failure> {
        let moment = |n: usize| {
            let tensors = self.layers.iter().map(|layer| read(layer.moments[n].clone()));
            read_weights(self.shape.without_patterns(), tensors)
        };
        let squares = self.patterns.as_ref().map(|table| read(table.squares.clone()));
        Ok(LearnerState {
            model: read_weights(self.shape, self.model().tensors.into_iter().map(read))?,
            average: self.average()?,
            moments: [moment(0)?, moment(1)?],
            steps,
            pattern_squares: squares.transpose()?.unwrap_or_default(),
        })
    }

    pub(super) fn average(&self) -> Result<Weights, Failure> {
        let layers = self.layers.iter().map(|layer| &layer.average);
        let tensors = layers.chain(self.patterns.iter().map(|table| &table.average));
        read_weights(self.shape, tensors.cloned().map(read))
    }

    pub(super) fn losses(&self, batch: &Batch) -> Result<Losses, Failure> {
        LossTensors::new(self.model().forward(&batch.inputs), batch, Counts::of([batch])).read()
    }

    pub(super) fn read_gradients(
        &self,
        wanted: Shape,
        batch: &Batch,
        policy_weight: f32,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        self.gradients(batch, policy_weight)
            .into_iter()
            .take(wanted.layers().count())
            .map(read)
            .collect()
    }

    pub(super) fn step(&mut self, batch: &Batch, step: Step) {
        let mut gradients = self.gradients(batch, step.settings.policy_weight).into_iter();
        for (layer, gradient) in self.layers.iter_mut().zip(&mut gradients) {
            layer.step(gradient, step);
        }
        if let (Some(table), Some(gradient)) = (&mut self.patterns, gradients.next()) {
            table.step(gradient, step);
        }
    }

    fn model(&self) -> Model {
        let layers = self.layers.iter().map(|layer| &layer.weights);
        let tensors = layers.chain(self.patterns.iter().map(|table| &table.weights));
        Model {
            shape: self.shape,
            device: self.device.clone(),
            tensors: tensors.cloned().collect(),
        }
    }

    fn gradients(&self, batch: &Batch, policy_weight: f32) -> Vec<Tensor<2>> {
        let mut model = self.model();
        model.tensors =
            model.tensors.into_iter().map(|leaf| leaf.autodiff().require_grad()).collect();
        let losses = LossTensors::new(model.forward(&batch.inputs), batch, Counts::of([batch]));
        let scale = if self.device.precision() == Precision::Half { LOSS_SCALE } else { 1.0 };
        let mut found = (losses.total(policy_weight) * scale).backward();
        // The policy head has no gradient in a batch without moves.
        let take = |leaf: &Tensor<2>| {
            let scaled = leaf.grad_remove(&mut found);
            scaled.map_or_else(
                || Tensor::zeros(leaf.dims(), &self.device.burn),
                |scaled| unscale(scaled, self.device.precision()),
            )
        };
        model.tensors.iter().map(take).collect()
    }
}

/// Undoes the loss's scaling. A weight whose gradient overflowed gets none in this step.
fn unscale(gradient: Tensor<2>, precision: Precision) -> Tensor<2> {
    match precision {
        Precision::Half => {
            let overflowed = gradient.clone().is_finite().bool_not();
            gradient.mask_fill(overflowed, 0.0) / LOSS_SCALE
        }
        Precision::Full => gradient,
    }
}
