//! The losses on a batch, and their gradient for each layer.

use burn::tensor::Tensor;
use lasca_net::{Family, Layer};

use crate::failure::read;
use crate::loss::LossTensors;
use crate::sparse::FirstLayer;
use crate::{Batch, Failure, Losses, Model};

/// A GPU does the dense product faster than the host can skip its zeros.
fn skips_zeros(model: &Model) -> bool {
    model.shape.family() == Family::Sparse && model.device.is_cpu()
}

pub(crate) fn losses(model: &Model, batch: &Batch) -> Result<Losses, Failure> {
    let prediction = if skips_zeros(model) {
        model.heads(&batch.inputs, FirstLayer::new(model, &batch.inputs).activations())
    } else {
        model.forward(&batch.inputs)
    };
    LossTensors::new(prediction, batch).read()
}

pub(crate) fn gradients(model: &Model, batch: &Batch, policy_weight: f32) -> Vec<Tensor<2>> {
    if !skips_zeros(model) {
        return dense_gradients(model, batch, policy_weight);
    }
    let (first, tracked) = (FirstLayer::new(model, &batch.inputs), model.tracked());
    let activations = first.activations().autodiff().require_grad();
    let losses = LossTensors::new(tracked.heads(&batch.inputs, activations.clone()), batch);
    let mut found = losses.total(policy_weight).backward();
    let mut take = |leaf: Tensor<2>| leaf.grad_remove(&mut found).expect("the loss depends on it");
    let gradient = |layer: Layer| match layer {
        Layer::Input => first.gradient(&read(take(activations.clone())).expect("it is on the CPU")),
        _ => take(tracked.layer(layer)),
    };
    model.shape.layers().map(gradient).collect()
}

pub(crate) fn dense_gradients(model: &Model, batch: &Batch, policy_weight: f32) -> Vec<Tensor<2>> {
    let tracked = model.tracked();
    let losses = LossTensors::new(tracked.forward(&batch.inputs), batch);
    let mut found = losses.total(policy_weight).backward();
    let take = |leaf: &Tensor<2>| leaf.grad_remove(&mut found).expect("the loss depends on it");
    tracked.tensors.iter().map(take).collect()
}
