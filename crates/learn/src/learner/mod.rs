//! A network in training.

mod dense;

use lasca_net::{Shape, Weights};

use crate::family::{SparseLearner, definition};
use crate::optimiser::Step;
use crate::{Batch, Device, Failure, LearnerState, Losses, StepSettings};
use dense::DenseLearner;

/// A model in training, with a running average of its weights.
#[derive(Clone, Debug)]
pub struct Learner {
    shape: Shape,
    path: Path,
    steps: u64,
}

#[derive(Clone, Debug)]
enum Path {
    Dense(Box<DenseLearner>),
    Sparse(Box<SparseLearner>),
}

impl Learner {
    /// The size of part that suits [`Self::step`]: it is large enough to hide what `burn`
    /// spends on each operation, and the cost of the part's own gradient table.
    pub const PART: usize = 1024;

    /// About how much memory a step on a CPU takes, for a `batch` of so many positions.
    pub fn step_bytes(shape: Shape, batch: usize) -> usize {
        batch * (definition(shape.family()).floats_a_position)(shape) * size_of::<f32>()
    }

    /// Starts from these weights.
    pub fn new(weights: &Weights, device: &Device) -> Self {
        Self::restore(&LearnerState::new(weights), device)
    }

    /// Goes on from a saved state, which can come from any device.
    pub fn restore(state: &LearnerState, device: &Device) -> Self {
        if device.is_cpu() && definition(state.model.shape().family()).has_sparse_learner {
            return Self {
                shape: state.model.shape(),
                path: Path::Sparse(Box::new(SparseLearner::new(state))),
                steps: state.steps,
            };
        }
        Self::dense(state, device)
    }

    /// Leaves every layer to `burn`, whatever the device.
    pub(crate) fn dense(state: &LearnerState, device: &Device) -> Self {
        Self {
            shape: state.model.shape(),
            path: Path::Dense(Box::new(DenseLearner::new(state, device))),
            steps: state.steps,
        }
    }

    /// The state to save.
    pub fn state(&self) -> Result<LearnerState, Failure> {
        match &self.path {
            Path::Dense(learner) => learner.state(self.steps),
            Path::Sparse(learner) => learner.state(self.steps),
        }
    }

    /// The averaged weights, which play better than the latest.
    pub fn candidate(&self) -> Result<Weights, Failure> {
        let average = match &self.path {
            Path::Dense(learner) => learner.average(),
            Path::Sparse(learner) => learner.average(),
        };
        average.map(Weights::with_rounded_patterns)
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The losses of the latest weights on a batch, which must not be empty.
    pub fn losses(&self, batch: &Batch) -> Result<Losses, Failure> {
        match &self.path {
            Path::Dense(learner) => learner.losses(batch),
            Path::Sparse(learner) => learner.losses(batch),
        }
    }

    /// The Euclidean norm of the gradient that AdamW would follow in a step on these parts of a
    /// batch. That leaves out a pattern table.
    pub fn gradient_norm(&self, parts: &[Batch], settings: StepSettings) -> Result<f32, Failure> {
        let gradients =
            self.gradients(self.shape.without_patterns(), parts, settings.policy_weight)?;
        Ok(gradients.iter().flatten().map(|slope| slope * slope).sum::<f32>().sqrt())
    }

    /// The gradient for each layer that `wanted` has, row by row.
    pub(crate) fn gradients(
        &self,
        wanted: Shape,
        parts: &[Batch],
        policy_weight: f32,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        match &self.path {
            Path::Dense(learner) => {
                learner.read_gradients(wanted, &Batch::join(parts), policy_weight)
            }
            Path::Sparse(learner) => learner.read_gradients(wanted, parts, policy_weight),
        }
    }

    /// Learns from one batch that comes in parts, none of them empty. On a CPU the parts are shared
    /// among the threads of the current `rayon` pool, and the result is the same on any number.
    pub fn step(&mut self, parts: &[Batch], settings: StepSettings) {
        self.step_while(parts, settings, || {});
    }

    /// The same, giving other work to the threads that the step would leave waiting.
    pub fn step_while(
        &mut self,
        parts: &[Batch],
        settings: StepSettings,
        meanwhile: impl FnOnce() + Send,
    ) {
        self.steps += 1;
        let positions = parts.iter().map(Batch::len).sum();
        let step = Step { number: self.steps, positions, settings };
        match &mut self.path {
            Path::Dense(learner) => {
                rayon::join(|| learner.step(&Batch::join(parts), step), meanwhile);
            }
            Path::Sparse(learner) => learner.step(parts, step, meanwhile),
        }
    }
}
