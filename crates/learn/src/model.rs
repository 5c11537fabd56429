use burn::tensor::{Int, Tensor, TensorData, activation::relu};
use lasca_net::{Family, Layer, Shape, Weights};
use lasca_rules::{Direction, Square};

use crate::failure::read;
use crate::{Device, Failure, Inputs};

/// The network in `burn`. It defines what every faster path must compute.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) shape: Shape,
    pub(crate) device: Device,
    /// One for each of the shape's layers.
    pub(crate) tensors: Vec<Tensor<2>>,
}

/// The network's output, with a row for each position.
#[derive(Clone, Debug)]
pub struct Prediction {
    pub(crate) log_odds: Tensor<2>,
    /// The logits of the legal moves, padded to the length of the longest row.
    pub(crate) moves: Tensor<2>,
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
        let sums = inputs.views(&table.device()).matmul(table).clamp(0.0, 1.0);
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

    /// Everything after the trunk.
    pub(crate) fn heads(&self, inputs: &Inputs, activations: Tensor<2>) -> Prediction {
        let hidden = relu(self.linear(activations.clone(), Layer::Hidden, Layer::HiddenBias));
        Prediction {
            log_odds: self.linear(hidden, Layer::Value, Layer::ValueBias),
            moves: inputs.move_logits(self.linear(activations, Layer::Policy, Layer::PolicyBias)),
        }
    }

    fn linear(&self, input: Tensor<2>, weight: Layer, bias: Layer) -> Tensor<2> {
        input.matmul(self.layer(weight)) + self.layer(bias)
    }

    pub(crate) fn layer(&self, layer: Layer) -> Tensor<2> {
        self.tensors[layer.index()].clone()
    }

    /// The same weights as leaves of a new autodiff graph.
    pub(crate) fn tracked(&self) -> Self {
        self.map(|tensor| tensor.clone().autodiff().require_grad())
    }

    pub(crate) fn map(&self, change: impl FnMut(&Tensor<2>) -> Tensor<2>) -> Self {
        let tensors = self.tensors.iter().map(change).collect();
        Self { shape: self.shape, device: self.device.clone(), tensors }
    }

    pub(crate) fn weights(&self) -> Result<Weights, Failure> {
        let mut values: Vec<Vec<f32>> =
            self.tensors.iter().cloned().map(read).collect::<Result<_, _>>()?;
        Ok(Weights::new(self.shape, |layer| std::mem::take(&mut values[layer.index()]))?)
    }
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
