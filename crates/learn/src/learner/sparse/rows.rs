//! Rows of the input tables, and the sums of their gradients.

use std::array;

use lasca_net::{Layer, Shape, Weights};

use super::part::PartGradient;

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

/// The rows in a stripe, which is the share of a table that one task sums and steps. An input
/// stripe's gradient stays in the fastest cache. Few of a pattern stripe's rows have any.
#[inline(always)]
pub(super) const fn stripe_rows(layer: Layer) -> usize {
    if matches!(layer, Layer::Patterns) { 1024 } else { 128 }
}

/// One view of one position adding a row to its sums.
#[derive(Clone, Copy, Debug, Default)]
struct RowUse {
    /// Counted from the start of its stripe.
    row: u32,
    /// Twice the position's place in its part, and one more for the mirrored view.
    view: u32,
}

/// The uses that a part of a batch makes of a table's rows, sorted by stripe.
#[derive(Debug, Default)]
pub(super) struct RowUses {
    uses: Vec<RowUse>,
    /// Where each stripe's uses end.
    ends: Vec<usize>,
}

impl RowUses {
    /// A counting sort. `positions` gives each position's rows, plain and mirrored.
    #[inline(always)]
    pub(super) fn new<Rows: Iterator<Item = [usize; 2]>>(
        shape: Shape,
        layer: Layer,
        positions: impl Iterator<Item = Rows> + Clone,
    ) -> Self {
        let stripe = stripe_rows(layer);
        let mut next = vec![0; shape.dims(layer)[0].div_ceil(stripe)];
        for rows in positions.clone() {
            for row in rows.flatten() {
                next[row / stripe] += 1;
            }
        }
        let mut total = 0;
        for place in &mut next {
            (*place, total) = (total, total + *place);
        }
        let mut uses = vec![RowUse::default(); total];
        for (position, rows) in (0..).zip(positions) {
            for pair in rows {
                for (view, row) in [2 * position, 2 * position + 1].into_iter().zip(pair) {
                    uses[next[row / stripe]] = RowUse { row: (row % stripe) as u32, view };
                    next[row / stripe] += 1;
                }
            }
        }
        Self { uses, ends: next }
    }

    #[inline(always)]
    fn in_stripe(&self, stripe: usize) -> &[RowUse] {
        &self.uses[stripe.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[stripe]]
    }
}

/// The gradient of one group of each row that a batch has used in one stripe.
#[derive(Debug)]
pub(super) struct RowGradients {
    layer: Layer,
    /// By row of the stripe: its place in `rows`, or [`Self::UNUSED`].
    places: Vec<u16>,
    rows: Vec<usize>,
    sums: Vec<Group>,
}

impl RowGradients {
    const UNUSED: u16 = u16::MAX;

    pub(super) fn new(layer: Layer) -> Self {
        let places = vec![Self::UNUSED; stripe_rows(layer)];
        Self { layer, places, rows: Vec::new(), sums: Vec::new() }
    }

    /// The gradient of a whole table, with zeros for the rows that were not used.
    pub(super) fn dense(shape: Shape, layer: Layer, parts: &[PartGradient]) -> Vec<f32> {
        let ([rows, columns], mut found) = (shape.dims(layer), Self::new(layer));
        let per_row = columns / Shape::GROUP;
        let mut table = vec![Group::ZERO.0; rows * per_row];
        for (stripe, rows) in table.chunks_mut(stripe_rows(layer) * per_row).enumerate() {
            for group in 0..per_row {
                found.sum(stripe, group, parts);
                found.used_rows().for_each(|(row, sum)| rows[row * per_row + group] = sum.0);
            }
        }
        table.into_flattened()
    }

    /// Becomes the gradient of this stripe and group.
    #[inline(always)]
    pub(super) fn sum(&mut self, stripe: usize, group: usize, parts: &[PartGradient]) {
        self.rows.drain(..).for_each(|row| self.places[row] = Self::UNUSED);
        self.sums.clear();
        for part in parts {
            let uses = if self.layer == Layer::Patterns { &part.patterns } else { &part.inputs };
            let by_sum = &part.by_sum[group][..];
            for &RowUse { row, view } in uses.in_stripe(stripe) {
                let (place, term) = (&mut self.places[row as usize], &by_sum[view as usize]);
                if let Some(sum) = self.sums.get_mut(usize::from(*place)) {
                    sum.add(term);
                } else {
                    *place = self.rows.len() as u16;
                    self.rows.push(row as usize);
                    self.sums.push(*term);
                }
            }
        }
    }

    /// Each used row's place in the stripe, with its gradient.
    #[inline(always)]
    pub(super) fn used_rows(&self) -> impl Iterator<Item = (usize, &Group)> {
        self.rows.iter().copied().zip(&self.sums)
    }

    /// The gradient of any row of the stripe.
    #[inline(always)]
    pub(super) fn get(&self, row: usize) -> &Group {
        self.sums.get(usize::from(self.places[row])).unwrap_or(&Group::ZERO)
    }
}
