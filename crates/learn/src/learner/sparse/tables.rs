//! The two input tables, each stepped by its optimiser a stripe at a time.

use lasca_net::{Kernel, Layer, Shape};
use rayon::prelude::*;

use super::part::PartGradient;
use super::rows::{Group, RowGradients, column, dot, stripe_rows};
use crate::learner::LearnerState;
use crate::learner::optimiser::{AdaGrad, BETA_1, BETA_2, EPSILON, Step, Sweep};

/// Numbers that decay below this become zero, because subnormal ones are slow on many processors.
const NEGLIGIBLE: f32 = 1e-30;

/// One group of each row of the table of features, under AdamW. A pass over one group at a time
/// stays in a core's own cache, where a pass over whole rows would not.
#[derive(Clone, Debug)]
pub(super) struct InputColumn {
    group: usize,
    pub weights: Vec<Group>,
    pub average: Vec<Group>,
    pub moments: [Vec<Group>; 2],
}

impl InputColumn {
    pub(super) fn new(state: &LearnerState, group: usize) -> Self {
        Self {
            group,
            weights: column(&state.model, Layer::Input, group),
            average: column(&state.average, Layer::Input, group),
            moments: state.moments.each_ref().map(|moment| column(moment, Layer::Input, group)),
        }
    }

    pub(super) fn step(&mut self, kernel: Kernel, parts: &[PartGradient], step: Step) {
        let (size, adamw) = (stripe_rows(Layer::Input), AdamW::new(step));
        let [first, second] = self.moments.each_mut().map(|moment| moment.par_chunks_mut(size));
        let stripes =
            (self.weights.par_chunks_mut(size), self.average.par_chunks_mut(size), first, second);
        stripes.into_par_iter().enumerate().for_each_init(
            || RowGradients::new(Layer::Input),
            |gradients, (stripe, (weights, average, first, second))| {
                kernel.vectorise(
                    #[inline(always)]
                    || {
                        gradients.sum(stripe, self.group, parts);
                        for (at, weights) in weights.iter_mut().enumerate() {
                            let gradient = gradients.get(at);
                            adamw.apply(weights, &mut first[at], &mut second[at], gradient);
                        }
                        if let Some(share) = step.average_share() {
                            blend(average, weights, share);
                        }
                    },
                );
            },
        );
    }
}

/// AdamW's factors in one step, with its bias corrections worked in.
#[derive(Clone, Copy)]
struct AdamW {
    weights_kept: f32,
    rate: f32,
    second_correction: f32,
}

impl AdamW {
    fn new(step: Step) -> Self {
        let (rate, time) = (step.settings.learning_rate as f32, step.number.min(1 << 20) as i32);
        Self {
            weights_kept: 1.0 - rate * step.settings.weight_decay,
            rate: rate / (1.0 - BETA_1.powi(time)),
            second_correction: (1.0 - BETA_2.powi(time)).recip(),
        }
    }

    #[inline(always)]
    fn apply(self, weights: &mut Group, first: &mut Group, second: &mut Group, gradient: &Group) {
        for lane in 0..Shape::GROUP {
            let slope = gradient.0[lane];
            first.0[lane] = flushed(BETA_1 * first.0[lane] + (1.0 - BETA_1) * slope);
            second.0[lane] = flushed(BETA_2 * second.0[lane] + (1.0 - BETA_2) * slope * slope);
            let scale = (second.0[lane] * self.second_correction).sqrt() + EPSILON;
            weights.0[lane] =
                flushed(weights.0[lane] * self.weights_kept - self.rate * first.0[lane] / scale);
        }
    }
}

/// The table with a row for each pattern, under row-wise AdaGrad.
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

    pub(super) fn step(&mut self, kernel: Kernel, parts: &[PartGradient], step: Step) {
        let (size, AdaGrad { rate, prior }) = (stripe_rows(Layer::Patterns), step.adagrad());
        let stripes = (
            self.weights.par_chunks_mut(size),
            self.average.par_chunks_mut(size),
            self.squares.par_chunks_mut(size),
        );
        stripes.into_par_iter().enumerate().for_each_init(
            || RowGradients::new(Layer::Patterns),
            |gradients, (stripe, (weights, average, squares))| {
                kernel.vectorise(
                    #[inline(always)]
                    || {
                        gradients.sum(stripe, 0, parts);
                        for (row, gradient) in gradients.used_rows() {
                            let slopes = &gradient.0;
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
            },
        );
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

#[inline(always)]
fn blend(average: &mut [Group], latest: &[Group], share: f32) {
    for (average, latest) in average.iter_mut().zip(latest) {
        for (average, latest) in average.0.iter_mut().zip(&latest.0) {
            *average = flushed(*average * (1.0 - share) + latest * share);
        }
    }
}

#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}
