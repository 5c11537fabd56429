//! Training a `sparse` or `patterns` network on all of a CPU's threads.
//!
//! Under 1% of the inputs are set and a few of the policy's slots are legal, so dense products would
//! be nearly all of a step. Plain loops do those products, and step the two input tables. `burn`
//! does the value head, the losses and their gradients, and steps both heads.
//!
//! A step has two phases. First each part of the batch is taken forward and back on its own. Then
//! each stripe of rows adds up its gradient over the parts, in their order, and moves its weights.
//! No sum depends on which thread does what, so the result is the same on any number of threads.

use std::mem;

use burn::tensor::{Tensor, TensorData};
use lasca_net::{Kernel, Layer, Shape, Weights, features};

use super::input::{InputColumn, row_gradient};
use super::part::{PartGradient, Snapshot};
use super::patterns::{self, PatternTable};
use super::rows::{Group, matrix, transpose};
use crate::LearnerState;
use crate::failure::{read, read_weights};
use crate::loss::Counts;
use crate::optimiser::{AdamWLayer, Step};
use crate::{Batch, Device, Failure, Losses};

/// The layers after the input table, in order.
const HEADS: [Layer; 6] = [
    Layer::Hidden,
    Layer::HiddenBias,
    Layer::Value,
    Layer::ValueBias,
    Layer::Policy,
    Layer::PolicyBias,
];

#[derive(Clone, Debug)]
pub(crate) struct SparseLearner {
    shape: Shape,
    kernel: Kernel,
    input: Vec<InputColumn>,
    heads: [AdamWLayer; HEADS.len()],
    patterns: Option<PatternTable>,
    workspace: Workspace,
}

/// The memory of the last step's gradients, for the next to use again. A clone starts without it.
#[derive(Debug, Default)]
struct Workspace(Vec<PartGradient>);

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SparseLearner {
    pub(crate) fn new(state: &LearnerState) -> Self {
        let (shape, device) = (state.model.shape(), Device::default());
        Self {
            shape,
            kernel: Kernel::detect(),
            input: (0..shape.activations() / Shape::GROUP)
                .map(|group| InputColumn::new(state, group))
                .collect(),
            heads: HEADS.map(|layer| AdamWLayer::new(state, layer, &device.burn)),
            patterns: shape.has_patterns().then(|| PatternTable::new(state)),
            workspace: Workspace::default(),
        }
    }

    pub(crate) fn state(&self, steps: u64) -> Result<LearnerState, Failure> {
        let patterns = self.patterns.as_ref();
        let moment =
            |n: usize| self.gather(|input| &input.moments[n], |head| &head.moments[n], None);
        let latest = patterns.map(|table| &table.weights[..]);
        Ok(LearnerState {
            model: self.gather(|input| &input.weights, |head| &head.weights, latest)?,
            average: self.average()?,
            moments: [moment(0)?, moment(1)?],
            steps,
            pattern_squares: patterns.map(|table| table.squares.clone()).unwrap_or_default(),
        })
    }

    pub(crate) fn average(&self) -> Result<Weights, Failure> {
        let patterns = self.patterns.as_ref().map(|table| &table.average[..]);
        self.gather(|input| &input.average, |head| &head.average, patterns)
    }

    pub(crate) fn losses(&self, batch: &Batch) -> Result<Losses, Failure> {
        self.snapshot().losses(batch)
    }

    pub(crate) fn read_gradients(
        &self,
        wanted: Shape,
        parts: &[Batch],
        policy_weight: f32,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        let found = &self.part_gradients(parts, policy_weight, Vec::new(), || {});
        let input_row =
            |row| (0..self.input.len()).map(move |group| row_gradient(found, group, row));
        let whole = |layer: Layer| match layer {
            Layer::Input => {
                Ok((0..features::COUNT).flat_map(input_row).flat_map(|it| it.0).collect())
            }
            Layer::Patterns => Ok(patterns::dense_gradient(parts, found)),
            _ => read(head_gradient(self.shape, layer, found)),
        };
        wanted.layers().map(whole).collect()
    }

    pub(crate) fn step(&mut self, parts: &[Batch], step: Step, meanwhile: impl FnOnce() + Send) {
        let spare = mem::take(&mut self.workspace.0);
        self.workspace.0 =
            self.part_gradients(parts, step.settings.policy_weight, spare, meanwhile);
        let Self { shape, kernel, input, heads, patterns, workspace: Workspace(found) } = self;
        let (shape, found) = (*shape, &found[..]);
        // The longest tasks go first, so that the threads finish together.
        rayon::scope_fifo(|tasks| {
            if let Some(table) = patterns {
                table.step(tasks, *kernel, parts, found, step);
            }
            for (head, layer) in heads.iter_mut().zip(HEADS) {
                tasks.spawn_fifo(move |_| head.step(head_gradient(shape, layer, found), step));
            }
            input.iter_mut().for_each(|column| column.step(tasks, *kernel, found, step));
        });
    }

    /// Each part's gradient, written over those in `found`.
    fn part_gradients(
        &self,
        parts: &[Batch],
        policy_weight: f32,
        mut found: Vec<PartGradient>,
        meanwhile: impl FnOnce() + Send,
    ) -> Vec<PartGradient> {
        let (snapshot, counts) = (&self.snapshot(), Counts::of(parts));
        found.resize_with(parts.len(), PartGradient::default);
        // First in, first out, so that `meanwhile` goes to the first thread that finds no part left.
        rayon::scope_fifo(|tasks| {
            for (part, found) in parts.iter().zip(&mut found) {
                tasks.spawn_fifo(move |_| snapshot.gradient(part, counts, policy_weight, found));
            }
            tasks.spawn_fifo(|_| meanwhile());
        });
        found
    }

    fn snapshot(&self) -> Snapshot<'_> {
        let input = self.input.iter().map(|column| &column.weights[..]).collect();
        let patterns = self.patterns.as_ref().map(|table| &table.weights[..]);
        Snapshot::new(
            self.kernel,
            input,
            patterns,
            self.heads.each_ref().map(|head| head.weights.clone()),
        )
    }

    /// Weights out of one copy of each layer.
    fn gather(
        &self,
        of_input: impl Fn(&InputColumn) -> &[Group],
        of_head: impl Fn(&AdamWLayer) -> &Tensor<2>,
        patterns: Option<&[Group]>,
    ) -> Result<Weights, Failure> {
        let shape = if patterns.is_some() { self.shape } else { self.shape.without_patterns() };
        let heads = self.heads.iter().map(|head| read(of_head(head).clone()));
        let input = matrix(&Vec::from_iter(self.input.iter().map(of_input)));
        let patterns = patterns.map(|table| Ok(matrix(&[table])));
        read_weights(shape, [Ok(input)].into_iter().chain(heads).chain(patterns))
    }
}

/// The sum of the parts' gradients for a layer of a head.
fn head_gradient(shape: Shape, layer: Layer, parts: &[PartGradient]) -> Tensor<2> {
    let [rows, columns] = shape.dims(layer);
    let mut sum = vec![0.0; rows * columns];
    for part in parts {
        sum.iter_mut().zip(&part.heads[layer.index() - 1]).for_each(|(sum, term)| *sum += term);
    }
    let sum = if layer == Layer::Policy { transpose(&sum, rows) } else { sum };
    Tensor::from_data(TensorData::new(sum, [rows, columns]), &Device::default().burn)
}
