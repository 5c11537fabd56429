//! The `tower` family.

use burn::tensor::{DType, IndexingUpdateOp, Int, Tensor, TensorData, activation::relu};
use lasca_net::features::{CLOCK_ROWS, COLUMN_ROWS, PLANES};
use lasca_net::{Layer, Shape};
use lasca_rules::{Direction, Square};

use super::Definition;
use crate::Model;
use crate::boards::Boards;

pub(super) const DEFINITION: Definition = Definition {
    trunk,
    // Each convolution's patches, and about five tensors of its output's size.
    floats_a_position: |shape| shape.activations() * 2 * shape.blocks() * (Shape::REACH + 5),
    has_sparse_learner: false,
};

/// Has a row of channels for each square of each position, in the device's precision.
fn trunk(model: &Model, boards: &Boards) -> Tensor<2> {
    let (device, dtype) = (&model.device.burn, model.device.precision().dtype());
    let (count, width) = (boards.len(), model.shape.width());
    let layer = |layer: Layer| model.layer(layer).cast(dtype);
    let reach = Tensor::<1, Int>::from_data(reach(), device);
    let convolve = |input: Tensor<2>, n: usize| {
        let squares = input.reshape([count, Square::COUNT, width]);
        let off_board = Tensor::zeros([count, 1, width], (device, dtype));
        let patches = Tensor::cat(vec![squares, off_board], 1)
            .select(1, reach.clone())
            .reshape([count * Square::COUNT, Shape::REACH * width]);
        patches.matmul(layer(Layer::Convolution(n))) + layer(Layer::ConvolutionBias(n))
    };
    (0..model.shape.blocks()).fold(embed(boards, layer(Layer::Input)), |input, block| {
        let inner = relu(convolve(input.clone(), 2 * block));
        relu(input + convolve(inner, 2 * block + 1))
    })
}

/// Gives each square the sum of its planes' rows: its column's, the draw clock's and its own.
fn embed(boards: &Boards, table: Tensor<2>) -> Tensor<2> {
    let (device, dtype, count, width) =
        (table.device(), table.dtype(), boards.len(), table.dims()[1]);
    // A tower reads no rows beyond the clock's, so they all land in one spare place.
    let [rows, _] = boards.feature_rows(&device);
    let (places, spare) = (rows.clamp_max(CLOCK_ROWS.end as i32), 1);
    let ones = Tensor::ones(places.dims(), (&device, DType::F32));
    let active = Tensor::<2>::zeros([count, CLOCK_ROWS.end + spare], &device)
        .scatter(1, places, ones, IndexingUpdateOp::Add)
        .cast(dtype);
    let planes = |first: usize, count: usize| table.clone().narrow(0, first, count);
    let columns = active.clone().narrow(1, 0, Square::COUNT * COLUMN_ROWS);
    let columns =
        columns.reshape([count * Square::COUNT, COLUMN_ROWS]).matmul(planes(0, COLUMN_ROWS));
    let clock = active.narrow(1, CLOCK_ROWS.start, CLOCK_ROWS.len());
    let clock = clock.matmul(planes(COLUMN_ROWS, CLOCK_ROWS.len()));
    let squares = planes(PLANES - Square::COUNT, Square::COUNT);
    let sums = columns.reshape([count, Square::COUNT, width])
        + clock.reshape([count, 1, width])
        + squares.reshape([1, Square::COUNT, width]);
    sums.reshape([count * Square::COUNT, width])
}

/// For each square, its index and its neighbours'. One past the last means off the board.
fn reach() -> TensorData {
    let around = |square: Square| {
        let neighbours = Direction::ALL.map(|direction| square.neighbour(direction));
        [Some(square)].into_iter().chain(neighbours)
    };
    let index = |square: Option<Square>| square.map_or(Square::COUNT, Square::index) as i32;
    let indices: Vec<i32> = Square::all().flat_map(around).map(index).collect();
    TensorData::new(indices, [Square::COUNT * Shape::REACH])
}
