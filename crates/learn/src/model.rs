use burn::tensor::{DType, Tensor, TensorData, activation::relu};
use lasca_net::{Layer, Shape, Weights};

use crate::boards::Boards;
use crate::family::definition;
use crate::{Device, Inputs};

/// The network in `burn`. It defines what every faster path must compute.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) shape: Shape,
    pub(crate) device: Device,
    /// One for each of the shape's layers.
    pub(crate) tensors: Vec<Tensor<2>>,
}

/// The network's output.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// A row for each position.
    pub(crate) log_odds: Tensor<2>,
    /// A padded row of logits for each position that came with moves, if any did.
    pub(crate) moves: Option<Tensor<2>>,
}

impl Model {
    /// Loads the weights onto a device.
    pub fn new(weights: &Weights, device: &Device) -> Self {
        let shape = weights.shape();
        let load = |layer: Layer| {
            let data = TensorData::new(weights[layer].to_vec(), shape.dims(layer));
            Tensor::from_data(data, &device.burn)
        };
        Self { shape, device: device.clone(), tensors: shape.layers().map(load).collect() }
    }

    /// The plain forward pass. There must be a position.
    pub fn forward(&self, inputs: &Inputs) -> Prediction {
        let activations = self.activations(&inputs.boards());
        Prediction {
            log_odds: self.log_odds(activations.clone()),
            moves: inputs
                .rows_with_moves(activations)
                .map(|rows| inputs.move_logits(self.slot_logits(rows))),
        }
    }

    /// The trunk's output, in the precision that its family computes in.
    pub(crate) fn activations(&self, boards: &Boards) -> Tensor<2> {
        let trunk = definition(self.shape.family()).trunk;
        trunk(self, boards).reshape([boards.len(), self.shape.activations()])
    }

    pub(crate) fn log_odds(&self, activations: Tensor<2>) -> Tensor<2> {
        let layers = [Layer::Hidden, Layer::HiddenBias, Layer::Value, Layer::ValueBias];
        value_head(activations, layers.map(|layer| self.layer(layer)))
    }

    pub(crate) fn slot_logits(&self, activations: Tensor<2>) -> Tensor<2> {
        product(activations, self.layer(Layer::Policy)) + self.layer(Layer::PolicyBias)
    }

    pub(crate) fn layer(&self, layer: Layer) -> Tensor<2> {
        self.tensors[layer.index()].clone()
    }
}

/// The log-odds of the mover's chances. `layers` are the hidden layer, its bias, the output layer
/// and its bias.
pub(crate) fn value_head(activations: Tensor<2>, layers: [Tensor<2>; 4]) -> Tensor<2> {
    let [hidden, hidden_bias, value, value_bias] = layers;
    relu(product(activations, hidden) + hidden_bias).matmul(value) + value_bias
}

/// A matrix product that is computed in the activations' precision, and returned in full.
fn product(activations: Tensor<2>, weights: Tensor<2>) -> Tensor<2> {
    let weights = weights.cast(activations.dtype());
    activations.matmul(weights).cast(DType::F32)
}
