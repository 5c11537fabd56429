//! The `sparse` and `patterns` families.

mod input;
mod learner;
mod part;
mod patterns;
mod rows;

use burn::tensor::{Device, Int, Tensor, TensorData};
use lasca_net::features::{self, Patterns};
use lasca_net::{Layer, Shape};

use super::Definition;
use crate::inputs::indicators;
use crate::ragged::Ragged;
use crate::{Inputs, Model};
pub(crate) use learner::SparseLearner;

pub(super) const DEFINITION: Definition =
    Definition { trunk, floats_a_position: |shape| 2 * shape.width(), has_sparse_learner: true };

/// Both views go through the same weights, so each position teaches them twice.
fn trunk(model: &Model, inputs: &Inputs) -> Tensor<2> {
    let table = model.layer(Layer::Input);
    let (device, views) = (table.device(), 2 * inputs.len());
    let mut sums = views_of(inputs, &device).matmul(table);
    if model.shape.has_patterns() {
        let rows = model.layer(Layer::Patterns).select(0, pattern_rows(inputs, &device));
        let added = rows.reshape([views, Patterns::ACTIVE, Shape::GROUP]).sum_dim(1);
        let first_group =
            sums.clone().narrow(1, 0, Shape::GROUP) + added.reshape([views, Shape::GROUP]);
        sums = sums.slice_assign([0..views, 0..Shape::GROUP], first_group);
    }
    let sums = sums.clamp(0.0, 1.0);
    let (groups, half) = (sums.reshape([-1, Shape::GROUP as i64]), Shape::GROUP / 2);
    groups.clone().narrow(1, 0, half) * groups.narrow(1, half, half)
}

/// A row for each position, and then one for its mirror image.
fn views_of(inputs: &Inputs, device: &Device) -> Tensor<2> {
    let mut active = Ragged::default();
    for features in inputs.features.rows() {
        (0..2).for_each(|view| active.push(features.iter().map(|one| one.rows()[view])));
    }
    indicators(&active, features::COUNT, device)
}

/// The active rows of the pattern table, for each position and then for its mirror image.
fn pattern_rows(inputs: &Inputs, device: &Device) -> Tensor<1, Int> {
    let mut active = Vec::new();
    for patterns in &inputs.patterns {
        (0..2).for_each(|view| active.extend(patterns.rows().map(|rows| rows[view] as i32)));
    }
    Tensor::from_data(TensorData::new(active, [2 * inputs.len() * Patterns::ACTIVE]), device)
}
