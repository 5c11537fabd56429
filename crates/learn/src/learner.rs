use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::Tensor;
use lasca_net::{Stored, Weights};
use serde::{Deserialize, Serialize};

use crate::{Batch, Device, Failure, Losses, Model, gradient};

/// The average takes in the weights once in so many steps; they change little in between.
const STEPS_PER_AVERAGING: u64 = 4;

/// The settings of one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StepSettings {
    /// AdamW's learning rate.
    pub learning_rate: f64,
    /// AdamW's decoupled weight decay.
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

/// A model in training under AdamW, with a running average of its weights.
#[derive(Clone, Debug)]
pub struct Learner {
    model: Model,
    average: Model,
    /// AdamW's first and second moments.
    moments: [Model; 2],
    steps: u64,
}

/// All that a [`Learner`] needs in order to go on exactly as it would have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearnerState {
    model: Weights,
    average: Weights,
    moments: [Weights; 2],
    steps: u64,
}

impl Stored for LearnerState {
    const MAGIC: [u8; 8] = *b"LASCAlrn";
    const VERSION: u32 = 1;
    const NOUN: &'static str = "learner state";
}

impl Learner {
    /// Starts from these weights.
    pub fn new(weights: &Weights, device: &Device) -> Self {
        let model = Model::new(weights, device);
        let zeros = || model.map(Tensor::zeros_like);
        Self { average: model.clone(), moments: [zeros(), zeros()], steps: 0, model }
    }

    /// Goes on from a saved state, which can come from any device.
    pub fn restore(state: &LearnerState, device: &Device) -> Self {
        Self {
            model: Model::new(&state.model, device),
            average: Model::new(&state.average, device),
            moments: state.moments.each_ref().map(|moment| Model::new(moment, device)),
            steps: state.steps,
        }
    }

    /// The state to save.
    pub fn state(&self) -> Result<LearnerState, Failure> {
        Ok(LearnerState {
            model: self.model.weights()?,
            average: self.average.weights()?,
            moments: [self.moments[0].weights()?, self.moments[1].weights()?],
            steps: self.steps,
        })
    }

    /// The averaged weights, which play better than the latest.
    pub fn candidate(&self) -> Result<Weights, Failure> {
        self.average.weights()
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The losses of the latest weights on a batch, which must not be empty.
    pub fn losses(&self, batch: &Batch) -> Result<Losses, Failure> {
        gradient::losses(&self.model, batch)
    }

    /// Learns from a batch, which must not be empty.
    pub fn step(&mut self, batch: &Batch, settings: StepSettings) {
        let gradients = gradient::gradients(&self.model, batch, settings.policy_weight);
        let optimiser = AdamWConfig::new()
            .with_beta_2(0.99)
            .with_epsilon(1e-8)
            .with_weight_decay(settings.weight_decay)
            .build();
        for (layer, gradient) in gradients.into_iter().enumerate() {
            let [first, second] =
                self.moments.each_mut().map(|moment| take(&mut moment.tensors[layer]));
            let state =
                AdamWState::new(AdaptiveMomentumState::new(self.steps as usize, first, second));
            let weights = take(&mut self.model.tensors[layer]);
            let (weights, state) =
                optimiser.step(settings.learning_rate, weights, gradient, Some(state));
            let momentum = state.expect("AdamW returns its state").momentum;
            self.model.tensors[layer] = weights;
            self.moments[0].tensors[layer] = momentum.moment_1;
            self.moments[1].tensors[layer] = momentum.moment_2;
        }
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_AVERAGING) {
            let share = (STEPS_PER_AVERAGING as f32 / settings.average_steps).min(1.0);
            for (average, latest) in self.average.tensors.iter_mut().zip(&self.model.tensors) {
                *average = take(average) * (1.0 - share) + latest.clone() * share;
            }
        }
    }
}

/// Moves a tensor out, because `burn` works in place only on one that is not shared.
fn take(tensor: &mut Tensor<2>) -> Tensor<2> {
    let placeholder = Tensor::empty([1, 1], &tensor.device());
    std::mem::replace(tensor, placeholder)
}
