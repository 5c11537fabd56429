//! The table of features, stepped by AdamW a stripe of rows at a time.

use lasca_net::{Kernel, Layer, Shape};
use rayon::ScopeFifo;

use super::part::PartGradient;
use super::rows::{Group, blend, column, flushed};
use crate::LearnerState;
use crate::optimiser::{BETA_1, BETA_2, EPSILON, Step};

/// The rows in a stripe, which is the share of the table that one task steps.
const STRIPE: usize = 256;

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

    /// Adds a task for each stripe.
    pub(super) fn step<'a>(
        &'a mut self,
        tasks: &ScopeFifo<'a>,
        kernel: Kernel,
        found: &'a [PartGradient],
        step: Step,
    ) {
        let (adamw, group) = (AdamW::new(step), self.group);
        let [first, second] = self.moments.each_mut().map(|moment| moment.chunks_mut(STRIPE));
        let [weights, average] =
            [&mut self.weights, &mut self.average].map(|rows| rows.chunks_mut(STRIPE));
        let stripes = weights.zip(average).zip(first.zip(second)).enumerate();
        for (stripe, ((weights, average), (first, second))) in stripes {
            tasks.spawn_fifo(move |_| {
                kernel.vectorise(
                    #[inline(always)]
                    || {
                        for (at, weights) in weights.iter_mut().enumerate() {
                            let gradient = row_gradient(found, group, stripe * STRIPE + at);
                            adamw.apply(weights, &mut first[at], &mut second[at], &gradient);
                        }
                        if let Some(share) = step.average_share() {
                            blend(average, weights, share);
                        }
                    },
                );
            });
        }
    }
}

/// The gradient of one group of one row: the sum of the parts', in their order.
#[inline(always)]
pub(super) fn row_gradient(found: &[PartGradient], group: usize, row: usize) -> Group {
    let mut sum = Group::ZERO;
    for part in found {
        sum.add(&part.input[group][row]);
    }
    sum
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
