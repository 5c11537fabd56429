//! The optimisers: AdamW for every layer but the pattern table, and row-wise AdaGrad for that.
//!
//! AdamW keeps two numbers for each weight and moves every weight in every step. A batch meets only
//! a small share of the pattern table, so there each row keeps one number and moves only when met.

use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor, TensorData};
use lasca_net::{Layer, Weights};

use crate::LearnerState;

pub(crate) const BETA_1: f32 = 0.9;
pub(crate) const BETA_2: f32 = 0.99;
pub(crate) const EPSILON: f32 = 1e-8;

/// The average takes in the weights once in so many steps; they change little in between.
const STEPS_PER_AVERAGING: u64 = 4;
/// The pattern table is decayed and averaged, which visits every row, once in so many steps.
const STEPS_PER_SWEEP: u64 = 16;
/// AdaGrad's rate, as a multiple of AdamW's. It is larger because AdaGrad divides by a sum, not a mean.
const PATTERN_RATE: f32 = 6.0;
/// Each row starts as if it had met one position with this gradient, which damps its first steps.
const PRIOR_GRADIENT: f32 = 0.3;
/// AdaGrad's sums fade over about so many steps, so that the table keeps following the games.
const ADAGRAD_MEMORY: f32 = 1000.0;

/// The settings of one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepSettings {
    /// AdamW's learning rate. The pattern table's follows it.
    pub learning_rate: f64,
    /// The decoupled weight decay.
    pub weight_decay: f32,
    /// The policy loss's weight beside the value loss.
    pub policy_weight: f32,
    /// About how many recent steps the averaged weights span.
    pub average_steps: f32,
}

impl Default for StepSettings {
    fn default() -> Self {
        Self { learning_rate: 0.001, weight_decay: 0.01, policy_weight: 1.0, average_steps: 100.0 }
    }
}

/// One step of training.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Counted from 1.
    pub number: u64,
    /// The size of its batch.
    pub positions: usize,
    pub settings: StepSettings,
}

/// A pattern row moves by `rate × gradient / sqrt(squares + prior)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AdaGrad {
    pub rate: f32,
    pub prior: f32,
}

/// What a sweep does to every row of the pattern table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// The share of each weight that weight decay leaves.
    pub weights_kept: f32,
    /// The share of AdaGrad's sum that is not forgotten.
    pub squares_kept: f32,
    /// The latest weights' share of the new average.
    pub average_share: f32,
}

impl Step {
    /// The latest weights' share of the new average, if this step updates it.
    pub(crate) fn average_share(self) -> Option<f32> {
        self.share_every(STEPS_PER_AVERAGING)
    }

    pub(crate) fn adagrad(self) -> AdaGrad {
        AdaGrad {
            rate: PATTERN_RATE * self.settings.learning_rate as f32,
            prior: (PRIOR_GRADIENT / self.positions as f32).powi(2),
        }
    }

    /// The sweep that ends this step, if one does.
    pub(crate) fn sweep(self) -> Option<Sweep> {
        let decay = self.settings.learning_rate as f32 * self.settings.weight_decay;
        self.share_every(STEPS_PER_SWEEP).map(|average_share| Sweep {
            weights_kept: (1.0 - STEPS_PER_SWEEP as f32 * decay).max(0.0),
            squares_kept: 1.0 - STEPS_PER_SWEEP as f32 / ADAGRAD_MEMORY,
            average_share,
        })
    }

    fn share_every(self, steps: u64) -> Option<f32> {
        let share = (steps as f32 / self.settings.average_steps).min(1.0);
        self.number.is_multiple_of(steps).then_some(share)
    }
}

/// A layer that `burn` trains with AdamW.
#[derive(Clone, Debug)]
pub(crate) struct AdamWLayer {
    pub weights: Tensor<2>,
    pub average: Tensor<2>,
    pub moments: [Tensor<2>; 2],
}

impl AdamWLayer {
    pub(crate) fn new(state: &LearnerState, layer: Layer, device: &Device) -> Self {
        Self {
            weights: load(&state.model, layer, device),
            average: load(&state.average, layer, device),
            moments: state.moments.each_ref().map(|moment| load(moment, layer, device)),
        }
    }

    pub(crate) fn step(&mut self, gradient: Tensor<2>, step: Step) {
        let optimiser = AdamWConfig::new()
            .with_beta_1(BETA_1)
            .with_beta_2(BETA_2)
            .with_epsilon(EPSILON)
            .with_weight_decay(step.settings.weight_decay)
            .build();
        let [first, second] = self.moments.each_mut().map(take);
        let momentum = AdaptiveMomentumState::new(step.number as usize - 1, first, second);
        let (rate, state) = (step.settings.learning_rate, AdamWState::new(momentum));
        let (weights, state) = optimiser.step(rate, take(&mut self.weights), gradient, Some(state));
        let momentum = state.expect("AdamW returns its state").momentum;
        (self.weights, self.moments) = (weights, [momentum.moment_1, momentum.moment_2]);
        if let Some(share) = step.average_share() {
            self.average = take(&mut self.average) * (1.0 - share) + self.weights.clone() * share;
        }
    }
}

/// The pattern table, trained by `burn` with row-wise AdaGrad.
#[derive(Clone, Debug)]
pub(crate) struct AdaGradLayer {
    pub weights: Tensor<2>,
    pub average: Tensor<2>,
    /// A column, with a sum for each row.
    pub squares: Tensor<2>,
}

impl AdaGradLayer {
    pub(crate) fn new(state: &LearnerState, device: &Device) -> Self {
        let squares = &state.pattern_squares;
        Self {
            weights: load(&state.model, Layer::Patterns, device),
            average: load(&state.average, Layer::Patterns, device),
            squares: Tensor::from_data(
                TensorData::new(squares.clone(), [squares.len(), 1]),
                device,
            ),
        }
    }

    pub(crate) fn step(&mut self, gradient: Tensor<2>, step: Step) {
        let AdaGrad { rate, prior } = step.adagrad();
        self.squares = take(&mut self.squares) + gradient.clone().square().mean_dim(1);
        let scale = (self.squares.clone() + prior).sqrt().recip() * rate;
        self.weights = take(&mut self.weights) - gradient * scale;
        if let Some(Sweep { weights_kept, squares_kept, average_share: share }) = step.sweep() {
            self.weights = take(&mut self.weights) * weights_kept;
            self.squares = take(&mut self.squares) * squares_kept;
            self.average = take(&mut self.average) * (1.0 - share) + self.weights.clone() * share;
        }
    }
}

fn load(weights: &Weights, layer: Layer, device: &Device) -> Tensor<2> {
    Tensor::from_data(TensorData::new(weights[layer].to_vec(), weights.shape().dims(layer)), device)
}

/// Moves a tensor out, because `burn` works in place only on one that is not shared.
fn take(tensor: &mut Tensor<2>) -> Tensor<2> {
    let placeholder = Tensor::empty([1, 1], &tensor.device());
    std::mem::replace(tensor, placeholder)
}
