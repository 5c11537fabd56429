//! The `tower` family.

use burn::tensor::{Device, Int, Tensor, TensorData, activation::relu};
use lasca_net::{Layer, Shape, features};
use lasca_rules::{Direction, Square};

use super::Definition;
use crate::inputs::indicators;
use crate::ragged::Ragged;
use crate::{Inputs, Model};

pub(super) const DEFINITION: Definition = Definition {
    trunk,
    // Each convolution's patches, and about five tensors of its output's size.
    floats_a_position: |shape| shape.activations() * 2 * shape.blocks() * (Shape::REACH + 5),
    has_sparse_learner: false,
};

/// Has a row of channels for each square of each position.
fn trunk(model: &Model, inputs: &Inputs) -> Tensor<2> {
    let (table, count, width) = (model.layer(Layer::Input), inputs.len(), model.shape.width());
    let device = table.device();
    let reach = Tensor::<1, Int>::from_data(reach(), &device);
    let convolve = |input: Tensor<2>, n: usize| {
        let squares = input.reshape([count, Square::COUNT, width]);
        let patches = Tensor::cat(vec![squares, Tensor::zeros([count, 1, width], &device)], 1)
            .select(1, reach.clone())
            .reshape([count * Square::COUNT, Shape::REACH * width]);
        model.linear(patches, Layer::Convolution(n), Layer::ConvolutionBias(n))
    };
    (0..model.shape.blocks()).fold(planes(inputs, &device).matmul(table), |input, block| {
        let inner = relu(convolve(input.clone(), 2 * block));
        relu(input + convolve(inner, 2 * block + 1))
    })
}

/// A row of planes for each square of each position.
fn planes(inputs: &Inputs, device: &Device) -> Tensor<2> {
    let (mut active, mut cells) = (Ragged::default(), Vec::new());
    for features in inputs.features.rows() {
        for feature in features {
            feature.for_each_plane(|square, plane| cells.push(square * features::PLANES + plane));
        }
        active.push(cells.drain(..));
    }
    indicators(&active, Square::COUNT * features::PLANES, device)
        .reshape([inputs.len() * Square::COUNT, features::PLANES])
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
