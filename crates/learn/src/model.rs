use burn::tensor::{Int, Tensor, TensorData, activation::relu};
use lasca_net::features::Patterns;
use lasca_net::{Family, Layer, Shape, Weights};
use lasca_rules::{Direction, Square};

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
        let activations = match self.shape.family() {
            Family::Tower => self.tower(inputs),
            _ => self.sparse(inputs),
        };
        self.heads(inputs, activations.reshape([inputs.len(), self.shape.activations()]))
    }

    /// Both views go through the same weights, so each position teaches them twice.
    fn sparse(&self, inputs: &Inputs) -> Tensor<2> {
        let table = self.layer(Layer::Input);
        let (device, views) = (table.device(), 2 * inputs.len());
        let mut sums = inputs.views(&device).matmul(table);
        if self.shape.has_patterns() {
            let rows = self.layer(Layer::Patterns).select(0, inputs.pattern_rows(&device));
            let added = rows.reshape([views, Patterns::ACTIVE, Shape::GROUP]).sum_dim(1);
            let first_group =
                sums.clone().narrow(1, 0, Shape::GROUP) + added.reshape([views, Shape::GROUP]);
            sums = sums.slice_assign([0..views, 0..Shape::GROUP], first_group);
        }
        let sums = sums.clamp(0.0, 1.0);
        let (groups, half) = (sums.reshape([-1, Shape::GROUP as i64]), Shape::GROUP / 2);
        groups.clone().narrow(1, 0, half) * groups.narrow(1, half, half)
    }

    /// Has a row of channels for each square of each position.
    fn tower(&self, inputs: &Inputs) -> Tensor<2> {
        let (table, count, width) = (self.layer(Layer::Input), inputs.len(), self.shape.width());
        let device = table.device();
        let reach = Tensor::<1, Int>::from_data(reach(), &device);
        let convolve = |input: Tensor<2>, n: usize| {
            let squares = input.reshape([count, Square::COUNT, width]);
            let patches = Tensor::cat(vec![squares, Tensor::zeros([count, 1, width], &device)], 1)
                .select(1, reach.clone())
                .reshape([count * Square::COUNT, Shape::REACH * width]);
            self.linear(patches, Layer::Convolution(n), Layer::ConvolutionBias(n))
        };
        (0..self.shape.blocks()).fold(inputs.planes(&device).matmul(table), |input, block| {
            let inner = relu(convolve(input.clone(), 2 * block));
            relu(input + convolve(inner, 2 * block + 1))
        })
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

    fn linear(&self, input: Tensor<2>, weight: Layer, bias: Layer) -> Tensor<2> {
        input.matmul(self.layer(weight)) + self.layer(bias)
    }

    fn layer(&self, layer: Layer) -> Tensor<2> {
        self.tensors[layer.index()].clone()
    }
}

/// The log-odds of the mover's chances. `layers` are the hidden layer, its bias, the output layer
/// and its bias.
pub(crate) fn value_head(activations: Tensor<2>, layers: [Tensor<2>; 4]) -> Tensor<2> {
    let [hidden, hidden_bias, value, value_bias] = layers;
    relu(activations.matmul(hidden) + hidden_bias).matmul(value) + value_bias
}

/// For each square, its index and its neighbours'. One past the last stands for off the board.
fn reach() -> TensorData {
    let around = |square: Square| {
        let neighbours = Direction::ALL.map(|direction| square.neighbour(direction));
        [Some(square)].into_iter().chain(neighbours)
    };
    let index = |square: Option<Square>| square.map_or(Square::COUNT, Square::index) as i32;
    let indices: Vec<i32> = Square::all().flat_map(around).map(index).collect();
    TensorData::new(indices, [Square::COUNT * Shape::REACH])
}
