//! Fully connected layers in fixed point, each with a scale that suits its weights.

use crate::fixed_point::{blocks, check_range};
use crate::kernel::{Aligned, Arithmetic, Block, LANES};
use crate::{Layer, Weights, WeightsError};

/// What 1.0 is among the activations and the hidden units.
pub(crate) const ACTIVATION_ONE: f32 = 256.0;
/// A rectified layer's weights have so many bits after the point.
const WEIGHT_BITS: u32 = 10;
const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;
/// A rectified unit whose weights have a smaller norm than this would lose much to rounding.
const LEAST_NORM: f64 = 0.125;
/// One with a larger norm than this could saturate.
pub(crate) const MOST_NORM: f64 = 8.0;

/// A layer's floats, with a row for each input.
#[derive(Clone, Debug)]
pub(crate) struct FloatLayer {
    layer: Layer,
    matrix: Vec<f32>,
    biases: Vec<f32>,
}

impl FloatLayer {
    pub(crate) fn new(weights: &Weights, layer: Layer, biases: Layer) -> Self {
        Self { layer, matrix: weights[layer].to_vec(), biases: weights[biases].to_vec() }
    }

    /// Rescales each rectified unit whose weights have a norm above `most_norm`, or a tiny one, and
    /// makes up for it in the `next` layer. That changes no answer, since ReLU(kx) = k ReLU(x).
    pub(crate) fn balance(&mut self, next: &mut Self, most_norm: f64) {
        let (units, outputs) = (self.biases.len(), next.biases.len());
        for unit in 0..units {
            let incoming = self.column(unit).chain([self.biases[unit]]);
            let norm = incoming.map(|weight| f64::from(weight).powi(2)).sum::<f64>().sqrt();
            if (LEAST_NORM..=most_norm).contains(&norm) {
                continue;
            }
            let incoming =
                self.matrix[unit..].iter_mut().step_by(units).chain([&mut self.biases[unit]]);
            incoming.for_each(|weight| {
                *weight = (f64::from(*weight) / norm.max(f64::MIN_POSITIVE)) as f32
            });
            // A convolution reads each unit once for each square in its reach.
            let outgoing = next.matrix.chunks_mut(outputs).skip(unit).step_by(units).flatten();
            outgoing.for_each(|weight| *weight = (f64::from(*weight) * norm) as f32);
        }
    }

    fn column(&self, output: usize) -> impl Iterator<Item = f32> {
        self.matrix[output..].iter().step_by(self.biases.len()).copied()
    }
}

/// A layer of rectified units, with a row for each.
#[derive(Debug)]
pub(crate) struct Rectified {
    rows: Aligned,
    biases: Vec<i32>,
}

impl Rectified {
    pub(crate) fn new(floats: &FloatLayer) -> Result<Self, WeightsError> {
        let transposed =
            Vec::from_iter((0..floats.biases.len()).flat_map(|unit| floats.column(unit)));
        check_range(floats.layer, &transposed, WEIGHT_ONE)?;
        check_range(floats.layer, &floats.biases, ACTIVATION_ONE)?;
        let fixed = |bias: &f32| (bias * ACTIVATION_ONE * WEIGHT_ONE).round() as i32;
        Ok(Self {
            rows: blocks(&transposed, WEIGHT_ONE),
            biases: floats.biases.iter().map(fixed).collect(),
        })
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

/// A layer whose outputs are floats, with a row for each.
#[derive(Debug)]
pub(crate) struct Head {
    rows: Aligned,
    /// For each row: what 1 in its sum is worth, and its bias.
    outputs: Vec<(f32, f32)>,
}

impl Head {
    /// Each row gets the finest scale at which its weights fit in 16 bits, and its sum in 32.
    pub(crate) fn new(floats: &FloatLayer) -> Result<Self, WeightsError> {
        let (mut scaled, mut outputs) = (Vec::new(), Vec::new());
        for (output, &bias) in floats.biases.iter().enumerate() {
            let total: f32 = floats.column(output).map(f32::abs).sum();
            if !total.is_finite() {
                return Err(WeightsError::OutOfRange(floats.layer));
            }
            let largest = floats.column(output).map(f32::abs).fold(0.0, f32::max);
            // Rounding can add half a step to each weight, so the total stays short of 2¹⁶.
            let step = (largest / f32::from(i16::MAX)).max(total / 60_000.0).max(f32::MIN_POSITIVE);
            scaled.extend(floats.column(output).map(|weight| weight / step));
            outputs.push((step / ACTIVATION_ONE, bias));
        }
        Ok(Self { rows: blocks(&scaled, 1.0), outputs })
    }

    #[inline(always)]
    pub(crate) fn output(&self, arithmetic: impl Arithmetic, row: usize, input: &[Block]) -> f32 {
        let (step, bias) = self.outputs[row];
        arithmetic.dot(&self.rows[row * input.len()..], input) as f32 * step + bias
    }
}
