//! Rows of the input tables, in groups that fill whole vector registers.

use std::array;

use lasca_net::{Layer, Shape, Weights};

/// A group of a row's weights, or of a view's sums. It starts on a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Group(pub [f32; Shape::GROUP]);

impl Group {
    pub(super) const ZERO: Self = Self([0.0; Shape::GROUP]);

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += term);
    }
}

/// One group from each row of a layer.
pub(super) fn column(weights: &Weights, layer: Layer, group: usize) -> Vec<Group> {
    let per_row = weights.shape().dims(layer)[1] / Shape::GROUP;
    weights[layer].as_chunks().0[group..].iter().step_by(per_row).copied().map(Group).collect()
}

/// A layer's matrix, out of its columns of groups.
pub(super) fn matrix(columns: &[&[Group]]) -> Vec<f32> {
    let mut groups = Vec::with_capacity(columns.len() * columns[0].len());
    for row in 0..columns[0].len() {
        groups.extend(columns.iter().map(|column| column[row].0));
    }
    groups.into_flattened()
}

/// Swaps the rows and columns of a matrix that has so many `columns`.
pub(super) fn transpose(matrix: &[f32], columns: usize) -> Vec<f32> {
    let mut transposed = Vec::with_capacity(matrix.len());
    for column in 0..columns {
        transposed.extend(matrix.chunks_exact(columns).map(|row| row[column]));
    }
    transposed
}

/// A dot product in 16 lanes, so that it vectorises and yet rounds alike on every processor.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        lanes = array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    let eight: [f32; 8] = array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let four: [f32; 4] = array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Moves an average a `share` of the way to the latest weights.
#[inline(always)]
pub(super) fn blend(average: &mut [Group], latest: &[Group], share: f32) {
    for (average, latest) in average.iter_mut().zip(latest) {
        for (average, latest) in average.0.iter_mut().zip(&latest.0) {
            *average = flushed(*average * (1.0 - share) + latest * share);
        }
    }
}

/// Zero for a number that has decayed to nearly that, because subnormal ones are slow on many processors.
#[inline(always)]
pub(super) fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}
