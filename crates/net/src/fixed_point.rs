//! Rounding floats to the kernels' 16-bit integers.

use crate::kernel::{Aligned, Block, LANES};
use crate::{Layer, Weights, WeightsError};

/// Refuses values that would saturate in steps of `1 / one`.
pub(crate) fn check_range(layer: Layer, values: &[f32], one: f32) -> Result<(), WeightsError> {
    let most = f32::from(i16::MAX) / one;
    let all_fit = values.iter().fold(true, |so_far, value| so_far & (value.abs() <= most));
    if all_fit { Ok(()) } else { Err(WeightsError::OutOfRange(layer)) }
}

/// A layer in steps of `1 / one`, unless it would saturate.
pub(crate) fn table(weights: &Weights, layer: Layer, one: f32) -> Result<Aligned, WeightsError> {
    check_range(layer, &weights[layer], one).map(|()| blocks(&weights[layer], one))
}

pub(crate) fn blocks(values: &[f32], one: f32) -> Aligned {
    let (chunks, _) = values.as_chunks::<LANES>();
    let block = |chunk: &[f32; LANES]| Block(chunk.map(|value| to_fixed_point(value, one)));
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
