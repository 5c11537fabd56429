use burn::tensor::{Device, Tensor, TensorData, activation::relu};
use lasca_net::{Layer, Shape, Weights, WeightsError};

use crate::Batch;

/// The network in `burn`. It defines what every faster path must compute.
#[derive(Clone, Debug)]
pub struct Model {
    shape: Shape,
    /// One for each of [`Layer::ALL`].
    pub(crate) tensors: [Tensor<2>; 7],
}

/// The network's output for a batch, with a row for each position.
#[derive(Clone, Debug)]
pub struct Prediction {
    pub(crate) results: Tensor<2>,
    pub(crate) moves: Tensor<2>,
}

impl Model {
    /// Loads the weights into `burn`'s CPU backend.
    pub fn new(weights: &Weights) -> Self {
        let shape = weights.shape();
        let load = |layer: Layer| {
            Tensor::from_data(
                TensorData::new(weights[layer].to_vec(), layer.dims(shape)),
                &Device::flex(),
            )
        };
        Self { shape, tensors: Layer::ALL.map(load) }
    }

    /// The plain forward pass, with a dense product for the first layer. The batch must not be empty.
    pub fn forward(&self, batch: &Batch) -> Prediction {
        let input = self.layer(Layer::Input);
        let sums = batch.dense_input(&input.device()).matmul(input).clamp(0.0, 1.0);
        let half = self.shape.width() / 2;
        self.heads(batch, sums.clone().narrow(1, 0, half) * sums.narrow(1, half, half))
    }

    /// Everything after the first layer.
    pub(crate) fn heads(&self, batch: &Batch, activations: Tensor<2>) -> Prediction {
        let linear = |input: Tensor<2>, weight: Layer, bias: Layer| {
            input.matmul(self.layer(weight)) + self.layer(bias)
        };
        let hidden = relu(linear(activations.clone(), Layer::Hidden, Layer::HiddenBias));
        Prediction {
            results: linear(hidden, Layer::Value, Layer::ValueBias),
            moves: batch.move_logits(linear(activations, Layer::Policy, Layer::PolicyBias)),
        }
    }

    pub(crate) fn layer(&self, layer: Layer) -> Tensor<2> {
        self.tensors[layer as usize].clone()
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// The same weights as leaves of a new autodiff graph.
    pub(crate) fn tracked(&self) -> Self {
        self.with_tensors(self.tensors.clone().map(|tensor| tensor.autodiff().require_grad()))
    }

    pub(crate) fn with_tensors(&self, tensors: [Tensor<2>; 7]) -> Self {
        Self { shape: self.shape, tensors }
    }

    pub(crate) fn weights(&self) -> Result<Weights, WeightsError> {
        Weights::new(self.shape, self.tensors.clone().map(floats))
    }
}

impl Prediction {
    /// The logits of a win, a draw and a loss, position after position.
    pub fn result_logits(&self) -> Vec<f32> {
        floats(self.results.clone())
    }

    /// The logits of the legal moves, in rows padded to the length of the longest.
    pub fn move_logits(&self) -> Vec<f32> {
        floats(self.moves.clone())
    }
}

pub(crate) fn floats(tensor: Tensor<2>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a float tensor on the CPU can be read")
}
