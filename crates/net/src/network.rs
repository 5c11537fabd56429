use std::sync::Arc;

use crate::features::Kinds;
use crate::kernel::{Aligned, Arithmetic, Block, LANES, ONE};
use crate::{Family, Layer, Shape, Weights};

/// What 1.0 is among the activations and the hidden units.
const ACTIVATION_ONE: f32 = 256.0;
/// The weights of every layer but the first have so many bits after the point.
const WEIGHT_BITS: u32 = 10;
const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;
/// What 1.0 is in a sum of activations times weights.
const SUM_ONE: f32 = ACTIVATION_ONE * WEIGHT_ONE;

/// [`Weights`] rounded to 16-bit integers and laid out for the kernels. Clones share them.
#[derive(Clone, Debug)]
pub struct Network(pub(crate) Arc<Layers>);

#[derive(Debug)]
pub(crate) struct Layers {
    pub shape: Shape,
    /// A row for each plane; or for each feature, and then the summed rows of the [`Kinds`].
    pub input: Aligned,
    pub patterns: Option<Aligned>,
    pub convolutions: Vec<Dense>,
    pub hidden: Dense,
    pub value: Dense,
    pub policy: Dense,
}

/// A layer with a row for each output.
#[derive(Debug)]
pub(crate) struct Dense {
    rows: Aligned,
    biases: Vec<i32>,
}

impl Network {
    /// Rounds the weights. Any that is too large for 16 bits saturates.
    pub fn new(weights: &Weights) -> Self {
        let shape = weights.shape();
        let dense = |matrix: Layer, biases: Layer| Dense::new(&weights[matrix], &weights[biases]);
        let is_tower = shape.family() == Family::Tower;
        let input_one = if is_tower { ACTIVATION_ONE } else { ONE.into() };
        let input = blocks(&weights[Layer::Input], input_one);
        Self(Arc::new(Layers {
            shape,
            input: if is_tower {
                input
            } else {
                with_summed_rows(&input, shape.activations() / LANES)
            },
            patterns: shape.has_patterns().then(|| blocks(&weights[Layer::Patterns], input_one)),
            convolutions: (0..2 * shape.blocks())
                .map(|n| dense(Layer::Convolution(n), Layer::ConvolutionBias(n)))
                .collect(),
            hidden: dense(Layer::Hidden, Layer::HiddenBias),
            value: dense(Layer::Value, Layer::ValueBias),
            policy: dense(Layer::Policy, Layer::PolicyBias),
        }))
    }

    /// Its family and size.
    pub fn shape(&self) -> Shape {
        self.0.shape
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

    /// One output, as a float.
    #[inline(always)]
    pub(crate) fn output(&self, arithmetic: impl Arithmetic, row: usize, input: &[Block]) -> f32 {
        let sum = arithmetic.dot(&self.rows[row * input.len()..], input);
        sum.wrapping_add(self.biases[row]) as f32 / SUM_ONE
    }

    /// Adds every output to what `units` holds, and rectifies the result.
    #[inline(always)]
    pub(crate) fn add_to(&self, arithmetic: impl Arithmetic, input: &[Block], units: &mut [Block]) {
        let (biases, _) = self.biases.as_chunks::<LANES>();
        for (block, (units, biases)) in units.iter_mut().zip(biases).enumerate() {
            let sums = arithmetic.dots(&self.rows[block * LANES * input.len()..], input);
            for lane in 0..LANES {
                let sum =
                    sums[lane].wrapping_add(biases[lane]).wrapping_add(1 << (WEIGHT_BITS - 1));
                let total = i32::from(units.0[lane]) + (sum >> WEIGHT_BITS);
                units.0[lane] = total.clamp(0, i16::MAX.into()) as i16;
            }
        }
    }
}

/// The table of features, whose rows are so many blocks `wide`, followed by the summed rows.
fn with_summed_rows(features: &[Block], wide: usize) -> Aligned {
    let mut table = features.to_vec();
    for summed in Kinds::all_sums() {
        table.extend((0..wide).map(|at| {
            let terms = summed.iter().map(|feature| features[feature.rows()[0] * wide + at]);
            terms.fold(Block::default(), |sum, term| {
                Block(std::array::from_fn(|lane| sum.0[lane].wrapping_add(term.0[lane])))
            })
        }));
    }
    Aligned::new(table.into_iter())
}

fn blocks(values: &[f32], one: f32) -> Aligned {
    let (chunks, _) = values.as_chunks::<LANES>();
    let block = |chunk: &[f32; LANES]| {
        let mut block = Block::default();
        block
            .0
            .iter_mut()
            .zip(chunk)
            .for_each(|(fixed, &value)| *fixed = to_fixed_point(value, one));
        block
    };
    Aligned::new(chunks.iter().map(block))
}

/// The nearest multiple of `1 / one` that fits, as that multiple. Halves go to the even one.
#[inline]
pub(crate) fn to_fixed_point(value: f32, one: f32) -> i16 {
    // Adding 1.5 × 2²³ leaves the rounded integer in the low bits. Unlike a cast, that vectorises.
    let scaled = (value * one).clamp(i16::MIN.into(), i16::MAX.into());
    (scaled + 12_582_912.0).to_bits() as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_round_to_the_nearest_step_and_saturate() {
        let fixed = [0.1, -0.1, -0.2, 1.3, 1e9, -1e9].map(|value| to_fixed_point(value, 4.0));
        assert_eq!(fixed, [0, 0, -1, 5, i16::MAX, i16::MIN]);
    }
}
