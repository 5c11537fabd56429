use burn::tensor::Tensor;
use lasca_net::{Shape, Weights, WeightsError};

/// Why a model has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The weights are no longer numbers, or are too large to play with.
    #[error("training diverged ({0}); resume with a lower learner.learning_rate")]
    Diverged(#[from] WeightsError),
    /// The device gave up on some work.
    #[error(
        "the device failed; if it ran out of memory, lower learner.batch or selfplay.batch\n{0}"
    )]
    Device(String),
}

/// A tensor's numbers. A GPU works in the background, so its failures come to light only here.
pub(crate) fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, Failure> {
    tensor.try_into_vec_as().map_err(|cause| Failure::Device(cause.to_string()))
}

/// Weights out of the numbers that were read for each of a shape's layers.
pub(crate) fn read_weights(
    shape: Shape,
    layers: impl Iterator<Item = Result<Vec<f32>, Failure>>,
) -> Result<Weights, Failure> {
    let mut values: Vec<Vec<f32>> = layers.collect::<Result<_, _>>()?;
    Ok(Weights::new(shape, |layer| std::mem::take(&mut values[layer.index()]))?)
}
