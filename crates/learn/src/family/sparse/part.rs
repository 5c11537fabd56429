//! The forward and backward passes over one part of a batch.

use std::array;

use burn::tensor::{Tensor, TensorData};
use lasca_net::features::{self, Feature, Patterns};
use lasca_net::{Kernel, Shape, policy};

use super::rows::{Group, dot, transpose};
use crate::failure::read;
use crate::inputs::NO_MOVE;
use crate::loss::{Counts, LossTensors};
use crate::model::value_head;
use crate::{Batch, Device, Failure, Inputs, Losses, Prediction};

const HALF: usize = Shape::GROUP / 2;

/// A learner's weights as the passes read them.
pub(super) struct Snapshot<'a> {
    kernel: Kernel,
    /// The table of features, by group.
    input: Vec<&'a [Group]>,
    patterns: Option<&'a [Group]>,
    value_layers: [Tensor<2>; 4],
    /// The policy's weights, with a row for each slot.
    slots: Vec<f32>,
    slot_biases: Vec<f32>,
}

/// What one part of a batch adds to the gradient.
#[derive(Debug, Default)]
pub(super) struct PartGradient {
    /// By group, the gradient for the sums. It is also that for each row that a view adds to them.
    pub by_sum: Sums,
    /// By group, the gradient for each row of the table of features.
    pub input: Vec<Vec<Group>>,
    /// For each layer of the heads. The policy's has a row for each slot.
    pub heads: [Vec<f32>; 6],
}

/// By group and position: the plain view's sums, and the mirrored view's.
type Sums = Vec<Vec<[Group; 2]>>;

/// What the heads read.
struct Forward {
    activations: Tensor<2>,
    /// The logits of the legal moves, padded to the longest row.
    moves: Option<Tensor<2>>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(
        kernel: Kernel,
        input: Vec<&'a [Group]>,
        patterns: Option<&'a [Group]>,
        heads: [Tensor<2>; 6],
    ) -> Self {
        let [value_layers @ .., slots, biases] = heads;
        let (slots, slot_biases) = (transpose(&floats(slots), policy::SLOTS), floats(biases));
        Self { kernel, input, patterns, value_layers, slots, slot_biases }
    }

    pub(super) fn losses(&self, batch: &Batch) -> Result<Losses, Failure> {
        let Forward { activations, moves } = self.forward(&batch.inputs, &mut Sums::new());
        let log_odds = value_head(activations, self.value_layers.clone());
        LossTensors::new(Prediction { log_odds, moves }, batch, Counts::of([batch])).read()
    }

    /// Writes a part's gradient over `found`. `counts` are those of the whole batch.
    pub(super) fn gradient(
        &self,
        part: &Batch,
        counts: Counts,
        policy_weight: f32,
        found: &mut PartGradient,
    ) {
        let (inputs, forward) = (&part.inputs, self.forward(&part.inputs, &mut found.by_sum));
        let track = |leaf: Tensor<2>| leaf.autodiff().require_grad();
        let (activations, moves) = (track(forward.activations), forward.moves.map(track));
        let layers = self.value_layers.clone().map(track);
        let log_odds = value_head(activations.clone(), layers.clone());
        let losses = LossTensors::new(Prediction { log_odds, moves: moves.clone() }, part, counts);
        let mut slopes = losses.total(policy_weight).backward();
        let mut take = |leaf: Tensor<2>| {
            floats(leaf.grad_remove(&mut slopes).expect("the loss depends on it"))
        };
        let (mut by_activation, by_logit) = (take(activations), moves.map(&mut take));
        let [hidden, hidden_bias, value, value_bias] = layers.map(take);

        found.input.resize(found.by_sum.len(), Vec::new());
        self.kernel.vectorise(
            #[inline(always)]
            || {
                let by_logit = by_logit.unwrap_or_default();
                let [slots, slot_biases] =
                    self.policy_backward(inputs, &found.by_sum, &by_logit, &mut by_activation);
                found.heads = [hidden, hidden_bias, value, value_bias, slots, slot_biases];
                let (groups, by_product) = (found.by_sum.len(), by_activation.as_chunks().0);
                for (group, (sums, table)) in
                    found.by_sum.iter_mut().zip(&mut found.input).enumerate()
                {
                    table.clear();
                    table.resize(features::COUNT, Group::ZERO);
                    let positions = inputs.features.rows().zip(by_product.chunks_exact(2 * groups));
                    for (views, (active, by_product)) in sums.iter_mut().zip(positions) {
                        let plain = product_backward(&views[0], &by_product[group]);
                        let mirrored = product_backward(&views[1], &by_product[groups + group]);
                        for [plain_row, mirrored_row] in active.iter().copied().map(Feature::rows) {
                            table[plain_row].add(&plain);
                            table[mirrored_row].add(&mirrored);
                        }
                        *views = [plain, mirrored];
                    }
                }
            },
        );
    }

    /// Does the sparse products, and leaves the sums in `sums`.
    fn forward(&self, inputs: &Inputs, sums: &mut Sums) -> Forward {
        let Self { kernel, input, patterns, .. } = self;
        sums.resize(input.len(), Vec::new());
        for (sums, column) in sums.iter_mut().zip(input) {
            sums.clear();
            sums.resize(inputs.len(), [Group::ZERO; 2]);
            let rows = inputs.features.rows().map(|row| row.iter().copied().map(Feature::rows));
            add_rows(*kernel, sums, column, rows);
        }
        if let Some(table) = patterns {
            let rows = inputs.patterns.iter().map(Patterns::rows);
            add_rows(*kernel, &mut sums[0], table, rows);
        }
        let (activations, logits) = kernel.vectorise(
            #[inline(always)]
            || {
                let mut activations = Vec::with_capacity(2 * sums.len() * inputs.len());
                (0..inputs.len()).for_each(
                    #[inline(always)]
                    |at| push_activations(sums, at, &mut activations),
                );
                let activations = activations.into_flattened();
                let logits = self.logits(inputs, &activations);
                (activations, logits)
            },
        );
        Forward {
            activations: tensor(activations, inputs.len()),
            moves: (!logits.is_empty()).then(|| tensor(logits, inputs.choosers.len())),
        }
    }

    #[inline(always)]
    fn logits(&self, inputs: &Inputs, activations: &[f32]) -> Vec<f32> {
        let (width, widest) = (self.input.len() * Shape::GROUP, inputs.moves.widest());
        let mut logits = vec![NO_MOVE; inputs.choosers.len() * widest];
        let choices = inputs.choosers.iter().zip(inputs.terms.rows().zip(inputs.moves.rows()));
        for (logits, (&at, (terms, moves))) in logits.chunks_mut(widest).zip(choices) {
            let activations = &activations[at * width..][..width];
            logits[..moves.len()].fill(0.0);
            for term in terms {
                let slot = term.slot as usize;
                let logit = dot(&self.slots[slot * width..], activations) + self.slot_biases[slot];
                logits[term.legal_index as usize] += term.weight * logit;
            }
        }
        logits
    }

    /// Adds the policy's share to `by_activation`, and returns the gradients for its two layers.
    #[inline(always)]
    fn policy_backward(
        &self,
        inputs: &Inputs,
        sums: &Sums,
        by_logit: &[f32],
        by_activation: &mut [f32],
    ) -> [Vec<f32>; 2] {
        let (width, mut activations) = (self.input.len() * Shape::GROUP, Vec::new());
        let (mut slots, mut biases) = (vec![0.0; self.slots.len()], vec![0.0; policy::SLOTS]);
        let choices = inputs.choosers.iter().zip(inputs.terms.rows());
        for (by_logit, (&at, terms)) in by_logit.chunks(inputs.moves.widest()).zip(choices) {
            activations.clear();
            push_activations(sums, at, &mut activations);
            for term in terms {
                let slope = term.weight * by_logit[term.legal_index as usize];
                let slot = term.slot as usize * width..(term.slot as usize + 1) * width;
                biases[term.slot as usize] += slope;
                add_scaled(&mut slots[slot.clone()], slope, activations.as_flattened());
                add_scaled(&mut by_activation[at * width..], slope, &self.slots[slot]);
            }
        }
        [slots, biases]
    }
}

fn tensor(values: Vec<f32>, rows: usize) -> Tensor<2> {
    let columns = values.len() / rows;
    Tensor::from_data(TensorData::new(values, [rows, columns]), &Device::default().burn)
}

/// Adds each position's rows of `table` to the sums of its two views.
fn add_rows<Rows: Iterator<Item = [usize; 2]>>(
    kernel: Kernel,
    sums: &mut [[Group; 2]],
    table: &[Group],
    positions: impl Iterator<Item = Rows>,
) {
    kernel.vectorise(
        #[inline(always)]
        || {
            for (views, rows) in sums.iter_mut().zip(positions) {
                let [mut plain, mut mirrored] = *views;
                for [plain_row, mirrored_row] in rows {
                    plain.add(&table[plain_row]);
                    mirrored.add(&table[mirrored_row]);
                }
                *views = [plain, mirrored];
            }
        },
    );
}

/// Appends one position's activations: for each view and then each group, the products of the two
/// halves of its sums, which are clipped to between 0 and 1.
#[inline(always)]
fn push_activations(sums: &Sums, position: usize, activations: &mut Vec<[f32; HALF]>) {
    for view in 0..2 {
        for group in sums {
            let (Group(sums), mut products) = (&group[position][view], [0.0; HALF]);
            for lane in 0..HALF {
                products[lane] = sums[lane].clamp(0.0, 1.0) * sums[HALF + lane].clamp(0.0, 1.0);
            }
            activations.push(products);
        }
    }
}

/// The gradient for a group of sums, given that for the products of its clipped halves.
#[inline(always)]
fn product_backward(Group(sums): &Group, by_product: &[f32; HALF]) -> Group {
    let mut by_sum = Group::ZERO;
    for lane in 0..HALF {
        let (a, b) = (sums[lane], sums[HALF + lane]);
        let slope = |own: f32, other: f32| {
            if (0.0 < own) & (own < 1.0) { other.clamp(0.0, 1.0) * by_product[lane] } else { 0.0 }
        };
        (by_sum.0[lane], by_sum.0[HALF + lane]) = (slope(a, b), slope(b, a));
    }
    by_sum
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], scale: f32, terms: &[f32]) {
    for (sums, terms) in sums.as_chunks_mut::<HALF>().0.iter_mut().zip(terms.as_chunks::<HALF>().0)
    {
        *sums = array::from_fn(|lane| sums[lane] + scale * terms[lane]);
    }
}

fn floats(tensor: Tensor<2>) -> Vec<f32> {
    read(tensor).expect("a CPU does not fail")
}
