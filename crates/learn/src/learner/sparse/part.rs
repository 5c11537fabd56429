//! The forward and backward passes over one part of a batch.

use std::array;

use burn::tensor::{Tensor, TensorData};
use lasca_net::features::{Feature, Patterns};
use lasca_net::{Kernel, Layer, Shape, policy};

use super::SparseLearner;
use super::rows::{Group, RowUses, dot, transpose};
use crate::failure::read;
use crate::inputs::NO_MOVE;
use crate::loss::{Counts, LossTensors};
use crate::model::value_head;
use crate::{Batch, Device, Failure, Inputs, Losses, Prediction};

const HALF: usize = Shape::GROUP / 2;

/// A learner's weights as the passes read them.
pub(super) struct Snapshot<'a> {
    learner: &'a SparseLearner,
    /// The policy's weights, with a row for each slot.
    slots: Vec<f32>,
    slot_biases: Vec<f32>,
}

/// What one part of a batch adds to the gradient.
pub(super) struct PartGradient {
    /// By group and view, the gradient for the sums. It is also that for each row of the view.
    pub by_sum: Vec<Vec<Group>>,
    pub inputs: RowUses,
    pub patterns: RowUses,
    /// For each layer of the heads. The policy's has a row for each slot.
    pub heads: [Vec<f32>; 6],
}

/// The results of the sparse products, position by position.
struct Forward {
    /// By group: each plain view's and then the mirrored view's, clipped to between 0 and 1.
    sums: Vec<Vec<Group>>,
    activations: Vec<f32>,
    /// The logits of the legal moves, padded to `widest`.
    logits: Vec<f32>,
    widest: usize,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(learner: &'a SparseLearner) -> Self {
        let [.., slots, biases] = &learner.heads;
        let slots = transpose(&floats(slots.weights.clone()), policy::SLOTS);
        Self { learner, slots, slot_biases: floats(biases.weights.clone()) }
    }

    pub(super) fn losses(&self, batch: &Batch) -> Result<Losses, Failure> {
        let [activations, moves] = self.forward(&batch.inputs).tensors(batch.len());
        let log_odds = value_head(activations, self.value_layers());
        LossTensors::new(Prediction { log_odds, moves }, batch, Counts::of([batch])).read()
    }

    /// `counts` are those of the whole batch.
    pub(super) fn gradient(
        &self,
        part: &Batch,
        counts: Counts,
        policy_weight: f32,
    ) -> PartGradient {
        let (inputs, forward) = (&part.inputs, self.forward(&part.inputs));
        let track = |leaf: Tensor<2>| leaf.autodiff().require_grad();
        let [activations, moves] = forward.tensors(part.len()).map(track);
        let layers = self.value_layers().map(track);
        let log_odds = value_head(activations.clone(), layers.clone());
        let losses = LossTensors::new(Prediction { log_odds, moves: moves.clone() }, part, counts);
        let mut found = losses.total(policy_weight).backward();
        let mut take =
            |leaf: Tensor<2>| floats(leaf.grad_remove(&mut found).expect("the loss depends on it"));
        let (mut by_activation, by_logit) = (take(activations), take(moves));
        let [hidden, hidden_bias, value, value_bias] = layers.map(take);

        let shape = self.learner.shape;
        self.learner.kernel.vectorise(
            #[inline(always)]
            || {
                let [slots, slot_biases] =
                    self.policy_backward(inputs, &forward, &by_logit, &mut by_activation);
                let features =
                    inputs.features.rows().map(|row| row.iter().copied().map(Feature::rows));
                let patterns = inputs.patterns.iter().filter(|_| shape.has_patterns());
                PartGradient {
                    by_sum: products_backward(forward.sums, &by_activation),
                    inputs: RowUses::new(shape, Layer::Input, features),
                    patterns: RowUses::new(shape, Layer::Patterns, patterns.map(Patterns::rows)),
                    heads: [hidden, hidden_bias, value, value_bias, slots, slot_biases],
                }
            },
        )
    }

    fn value_layers(&self) -> [Tensor<2>; 4] {
        array::from_fn(|layer| self.learner.heads[layer].weights.clone())
    }

    fn forward(&self, inputs: &Inputs) -> Forward {
        let SparseLearner { kernel, input, patterns, .. } = self.learner;
        let mut sums = vec![vec![Group::ZERO; 2 * inputs.len()]; input.len()];
        for (sums, column) in sums.iter_mut().zip(input) {
            let rows = inputs.features.rows().map(|row| row.iter().copied().map(Feature::rows));
            add_rows(*kernel, sums, &column.weights, rows);
        }
        if let Some(table) = patterns {
            add_rows(
                *kernel,
                &mut sums[0],
                &table.weights,
                inputs.patterns.iter().map(Patterns::rows),
            );
        }
        kernel.vectorise(
            #[inline(always)]
            || {
                let (activations, widest) = (clip_and_multiply(&mut sums), inputs.moves.widest());
                Forward {
                    logits: self.logits(inputs, &activations, widest),
                    sums,
                    activations,
                    widest,
                }
            },
        )
    }

    #[inline(always)]
    fn logits(&self, inputs: &Inputs, activations: &[f32], widest: usize) -> Vec<f32> {
        let (width, mut logits) =
            (self.learner.shape.activations(), vec![NO_MOVE; inputs.len() * widest]);
        for (at, (terms, moves)) in inputs.terms.rows().zip(inputs.moves.rows()).enumerate() {
            let (logits, activations) =
                (&mut logits[at * widest..], &activations[at * width..][..width]);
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
        forward: &Forward,
        by_logit: &[f32],
        by_activation: &mut [f32],
    ) -> [Vec<f32>; 2] {
        let width = self.learner.shape.activations();
        let (mut slots, mut biases) = (vec![0.0; self.slots.len()], vec![0.0; policy::SLOTS]);
        for (at, terms) in inputs.terms.rows().enumerate() {
            let position = at * width..(at + 1) * width;
            for term in terms {
                let slope = term.weight * by_logit[at * forward.widest + term.legal_index as usize];
                let slot = term.slot as usize * width..(term.slot as usize + 1) * width;
                biases[term.slot as usize] += slope;
                add_scaled(&mut slots[slot.clone()], slope, &forward.activations[position.clone()]);
                add_scaled(&mut by_activation[position.clone()], slope, &self.slots[slot]);
            }
        }
        [slots, biases]
    }
}

impl Forward {
    /// The activations and the move logits of so many positions.
    fn tensors(&self, positions: usize) -> [Tensor<2>; 2] {
        [&self.activations, &self.logits].map(|values| {
            let data = TensorData::new(values.clone(), [positions, values.len() / positions]);
            Tensor::from_data(data, &Device::default().burn)
        })
    }
}

/// Adds each position's rows of `table` to the sums of its two views.
fn add_rows<Rows: Iterator<Item = [usize; 2]>>(
    kernel: Kernel,
    sums: &mut [Group],
    table: &[Group],
    positions: impl Iterator<Item = Rows>,
) {
    kernel.vectorise(
        #[inline(always)]
        || {
            for (views, rows) in sums.as_chunks_mut::<2>().0.iter_mut().zip(positions) {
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

/// Clips the sums, and returns for each view and then each group the products of its two halves.
#[inline(always)]
fn clip_and_multiply(sums: &mut [Vec<Group>]) -> Vec<f32> {
    let groups = sums.len();
    let mut products = vec![[0.0; HALF]; groups * sums[0].len()];
    for (group, views) in sums.iter_mut().enumerate() {
        for (view, Group(sums)) in views.iter_mut().enumerate() {
            sums.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
            products[view * groups + group] = array::from_fn(|lane| sums[lane] * sums[HALF + lane]);
        }
    }
    products.into_flattened()
}

/// Turns the clipped sums into the gradient for the sums, given that for their products.
#[inline(always)]
fn products_backward(mut sums: Vec<Vec<Group>>, by_product: &[f32]) -> Vec<Vec<Group>> {
    let (groups, by_product) = (sums.len(), by_product.as_chunks::<HALF>().0);
    for (group, views) in sums.iter_mut().enumerate() {
        for (view, Group(sums)) in views.iter_mut().enumerate() {
            let by_product = by_product[view * groups + group];
            for lane in 0..HALF {
                let (a, b) = (sums[lane], sums[HALF + lane]);
                sums[lane] = if (0.0 < a) & (a < 1.0) { b * by_product[lane] } else { 0.0 };
                sums[HALF + lane] = if (0.0 < b) & (b < 1.0) { a * by_product[lane] } else { 0.0 };
            }
        }
    }
    sums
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
