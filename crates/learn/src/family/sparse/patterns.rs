//! The pattern table, under row-wise AdaGrad. The rows of each pair of lines are one task's share.

use lasca_net::features::Patterns;
use lasca_net::{Kernel, Layer, Shape};
use rayon::ScopeFifo;

use super::part::PartGradient;
use super::rows::{Group, blend, column, dot, flushed};
use crate::Batch;
use crate::LearnerState;
use crate::optimiser::{AdaGrad, Step, Sweep};

/// The table with a row for each pattern.
#[derive(Clone, Debug)]
pub(super) struct PatternTable {
    pub weights: Vec<Group>,
    pub average: Vec<Group>,
    pub squares: Vec<f32>,
}

impl PatternTable {
    pub(super) fn new(state: &LearnerState) -> Self {
        Self {
            weights: column(&state.model, Layer::Patterns, 0),
            average: column(&state.average, Layer::Patterns, 0),
            squares: state.pattern_squares.clone(),
        }
    }

    /// Adds a task for each pair of lines.
    pub(super) fn step<'a>(
        &'a mut self,
        tasks: &ScopeFifo<'a>,
        kernel: Kernel,
        parts: &'a [Batch],
        found: &'a [PartGradient],
        step: Step,
    ) {
        let (size, AdaGrad { rate, prior }) = (Patterns::ROWS_PER_PAIR, step.adagrad());
        let [weights, average] =
            [&mut self.weights, &mut self.average].map(|rows| rows.chunks_mut(size));
        let pairs = weights.zip(average).zip(self.squares.chunks_mut(size)).enumerate();
        for (pair, ((weights, average), squares)) in pairs {
            tasks.spawn_fifo(move |_| {
                kernel.vectorise(
                    #[inline(always)]
                    || {
                        for (row, Group(slopes)) in PairGradient::of(pair, parts, found).used_rows()
                        {
                            squares[row] += dot(slopes, slopes) / Shape::GROUP as f32;
                            let scale = rate / (squares[row] + prior).sqrt();
                            for (weight, slope) in weights[row].0.iter_mut().zip(slopes) {
                                *weight -= scale * slope;
                            }
                        }
                        if let Some(sweep) = step.sweep() {
                            decay(weights, squares, sweep);
                            blend(average, weights, sweep.average_share);
                        }
                    },
                );
            });
        }
    }
}

/// The gradient of the whole table, with zeros for the rows that were not used.
pub(super) fn dense_gradient(parts: &[Batch], found: &[PartGradient]) -> Vec<f32> {
    let mut table = vec![Group::ZERO.0; Patterns::ROWS];
    for (pair, rows) in table.chunks_mut(Patterns::ROWS_PER_PAIR).enumerate() {
        PairGradient::of(pair, parts, found).used_rows().for_each(|(row, sum)| rows[row] = sum.0);
    }
    table.into_flattened()
}

/// The gradient of each row that a batch has used, of those of one pair of lines.
#[derive(Debug)]
struct PairGradient {
    /// By row of the pair: its place in `rows`, or [`Self::UNUSED`].
    places: Vec<u16>,
    rows: Vec<usize>,
    sums: Vec<Group>,
}

impl PairGradient {
    const UNUSED: u16 = u16::MAX;

    #[inline(always)]
    fn of(pair: usize, parts: &[Batch], found: &[PartGradient]) -> Self {
        let size = Patterns::ROWS_PER_PAIR;
        // Room for every row, because growing would copy the sums.
        let (rows, sums) = (Vec::with_capacity(size), Vec::with_capacity(size));
        let mut gradient = Self { places: vec![Self::UNUSED; size], rows, sums };
        for (part, found) in parts.iter().zip(found) {
            for (patterns, views) in part.inputs.patterns.iter().zip(&found.by_sum[0]) {
                for rows in patterns.rows_in_pair(pair) {
                    rows.into_iter().zip(views).for_each(|(row, term)| gradient.add(row, term));
                }
            }
        }
        gradient
    }

    #[inline(always)]
    fn add(&mut self, row: usize, term: &Group) {
        if let Some(sum) = self.sums.get_mut(usize::from(self.places[row])) {
            sum.add(term);
        } else {
            self.places[row] = self.rows.len() as u16;
            self.rows.push(row);
            self.sums.push(*term);
        }
    }

    /// Each used row's place in the pair, with its gradient.
    #[inline(always)]
    fn used_rows(&self) -> impl Iterator<Item = (usize, &Group)> {
        self.rows.iter().copied().zip(&self.sums)
    }
}

#[inline(always)]
fn decay(weights: &mut [Group], squares: &mut [f32], sweep: Sweep) {
    for (row, square) in weights.iter_mut().zip(squares) {
        for weight in &mut row.0 {
            *weight = flushed(*weight * sweep.weights_kept);
        }
        *square = flushed(*square * sweep.squares_kept);
    }
}
