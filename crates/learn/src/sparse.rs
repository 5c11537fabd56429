//! The first layer and its gradient, visiting only the active rows.
//!
//! About 1% of the inputs are set, so `burn`'s dense product would be nearly all of a step.

use burn::tensor::{Tensor, TensorData};
use lasca_net::Layer;

use crate::loss::LossTensors;
use crate::model::floats;
use crate::{Batch, Losses, Model};

/// Sums are worked on so many at a time, which keeps them in registers.
const TILE: usize = 32;

/// The losses on a batch, without gradients.
pub(crate) fn losses(model: &Model, batch: &Batch) -> Losses {
    LossTensors::new(model.heads(batch, activations(model, batch, &sums(model, batch))), batch)
        .read()
}

/// The losses on a batch, and their gradient for each of [`Layer::ALL`].
pub(crate) fn gradients(
    model: &Model,
    batch: &Batch,
    policy_weight: f32,
) -> (Losses, [Tensor<2>; 7]) {
    let sums = sums(model, batch);
    let activations = activations(model, batch, &sums).autodiff().require_grad();
    let tracked = model.tracked();
    let losses = LossTensors::new(tracked.heads(batch, activations.clone()), batch);
    let mut found = losses.total(policy_weight).backward();
    let mut take =
        |leaf: &Tensor<2>| leaf.grad_remove(&mut found).expect("the loss depends on every leaf");
    let gradients = Layer::ALL.map(|layer| match layer {
        Layer::Input => input_gradient(model, batch, &sums, &floats(take(&activations))),
        _ => take(&tracked.layer(layer)),
    });
    (losses.read(), gradients)
}

/// The sum of each position's rows, clipped to between 0 and 1.
fn sums(model: &Model, batch: &Batch) -> Vec<f32> {
    let (table, tiles) = (model.layer(Layer::Input).into_data(), model.shape().width() / TILE);
    let (table, _) = table.as_slice::<f32>().expect("the weights are f32").as_chunks::<TILE>();
    let mut sums = Vec::with_capacity(batch.len() * tiles * TILE);
    for features in batch.features() {
        for tile in 0..tiles {
            let mut sum = [0.0_f32; TILE];
            for &row in features {
                add(&mut sum, &table[usize::from(row) * tiles + tile]);
            }
            sums.extend(sum.map(|sum| sum.clamp(0.0, 1.0)));
        }
    }
    sums
}

fn activations(model: &Model, batch: &Batch, sums: &[f32]) -> Tensor<2> {
    let width = model.shape().width();
    let mut products = Vec::with_capacity(sums.len() / 2);
    for (a, b) in sums.chunks(width).map(|sums| sums.split_at(width / 2)) {
        products.extend(a.iter().zip(b).map(|(a, b)| a * b));
    }
    batch.matrix(products, &model.layer(Layer::Input).device())
}

fn input_gradient(model: &Model, batch: &Batch, sums: &[f32], by_activation: &[f32]) -> Tensor<2> {
    let dims @ [rows, width] = Layer::Input.dims(model.shape());
    let mut gradient = vec![0.0_f32; rows * width];
    let mut by_sum = Vec::with_capacity(width);
    for ((features, sums), upstream) in
        batch.features().zip(sums.chunks(width)).zip(by_activation.chunks(width / 2))
    {
        let (a, b) = sums.split_at(width / 2);
        by_sum.clear();
        for (factors, partners) in [(a, b), (b, a)] {
            by_sum.extend(factors.iter().zip(partners).zip(upstream).map(
                |((&factor, partner), upstream)| {
                    if (0.0 < factor) & (factor < 1.0) { partner * upstream } else { 0.0 }
                },
            ));
        }
        for &row in features {
            add(&mut gradient[usize::from(row) * width..][..width], &by_sum);
        }
    }
    Tensor::from_data(TensorData::new(gradient, dims), &model.layer(Layer::Input).device())
}

#[inline]
fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
