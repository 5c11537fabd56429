use burn::tensor::{Tensor, TensorData, activation::relu};
use lasca_net::{Layer, Shape, Weights};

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

    /// The plain forward pass, with dense products throughout. There must be a position.
    pub fn forward(&self, inputs: &Inputs) -> Prediction {
        let activations = (definition(self.shape.family()).trunk)(self, inputs);
        self.heads(inputs, activations.reshape([inputs.len(), self.shape.activations()]))
    }

    fn heads(&self, inputs: &Inputs, activations: Tensor<2>) -> Prediction {
        let layers = [Layer::Hidden, Layer::HiddenBias, Layer::Value, Layer::ValueBias];
        Prediction {
            log_odds: value_head(activations.clone(), layers.map(|layer| self.layer(layer))),
            moves: inputs.rows_with_moves(activations).map(|rows| {
                inputs.move_logits(self.linear(rows, Layer::Policy, Layer::PolicyBias))
            }),
        }
    }

    pub(crate) fn linear(&self, input: Tensor<2>, weight: Layer, bias: Layer) -> Tensor<2> {
        input.matmul(self.layer(weight)) + self.layer(bias)
    }

    pub(crate) fn layer(&self, layer: Layer) -> Tensor<2> {
        self.tensors[layer.index()].clone()
    }
}

/// The log-odds of the mover's chances. `layers` are the hidden layer, its bias, the output layer
/// and its bias.
pub(crate) fn value_head(activations: Tensor<2>, layers: [Tensor<2>; 4]) -> Tensor<2> {
    let [hidden, hidden_bias, value, value_bias] = layers;
    relu(activations.matmul(hidden) + hidden_bias).matmul(value) + value_bias
}
