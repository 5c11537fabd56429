use std::sync::Arc;

use crate::kernel::{Block, LANES, ONE};
use crate::{Layer, Shape, Weights};

/// What 1.0 is among the activations and the hidden units.
const ACTIVATION_ONE: f32 = 256.0;
/// The weights of every layer but the first have so many bits after the point.
pub(crate) const WEIGHT_BITS: u32 = 10;
const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;
/// What 1.0 is in a sum of activations times weights.
pub(crate) const SUM_ONE: f32 = ACTIVATION_ONE * WEIGHT_ONE;

/// [`Weights`] rounded to 16-bit integers and laid out for the kernels. Clones share them.
#[derive(Clone, Debug)]
pub struct Network(pub(crate) Arc<Layers>);

#[derive(Debug)]
pub(crate) struct Layers {
    pub shape: Shape,
    /// A row for each feature.
    pub input: Vec<Block>,
    pub hidden: Dense,
    pub value: Dense,
    pub policy: Dense,
}

/// A layer with a row for each output.
#[derive(Debug)]
pub(crate) struct Dense {
    pub rows: Vec<Block>,
    pub biases: Vec<i32>,
}

impl Network {
    /// Rounds the weights. Any that is too large for 16 bits saturates.
    pub fn new(weights: &Weights) -> Self {
        Self(Arc::new(Layers {
            shape: weights.shape(),
            input: blocks(&weights[Layer::Input], ONE.into()),
            hidden: Dense::new(&weights[Layer::Hidden], &weights[Layer::HiddenBias]),
            value: Dense::new(&weights[Layer::Value], &weights[Layer::ValueBias]),
            policy: Dense::new(&weights[Layer::Policy], &weights[Layer::PolicyBias]),
        }))
    }
}

impl Dense {
    fn new(matrix: &[f32], biases: &[f32]) -> Self {
        let column = |output: usize| matrix[output..].iter().step_by(biases.len()).copied();
        let transposed: Vec<f32> = (0..biases.len()).flat_map(column).collect();
        Self {
            rows: blocks(&transposed, WEIGHT_ONE),
            biases: biases.iter().map(|bias| (bias * SUM_ONE).round() as i32).collect(),
        }
    }
}

fn blocks(values: &[f32], one: f32) -> Vec<Block> {
    let (chunks, _) = values.as_chunks::<LANES>();
    chunks.iter().map(|chunk| Block(chunk.map(|value| (value * one).round() as i16))).collect()
}
