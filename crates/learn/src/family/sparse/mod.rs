//! The `sparse` and `patterns` families.

mod input;
mod learner;
mod part;
mod patterns;
mod rows;

use burn::tensor::{Int, Tensor};
use lasca_net::{Layer, Shape};

use super::Definition;
use crate::Model;
use crate::boards::Boards;
pub(crate) use learner::SparseLearner;

pub(super) const DEFINITION: Definition =
    Definition { trunk, floats_a_position: |shape| 2 * shape.width(), has_sparse_learner: true };

/// Has a row for each position, and then one for its mirror image. Both views go through the same
/// weights, so each position teaches them twice.
///
/// It stays in full precision: it has no large product for tensor cores to speed up.
fn trunk(model: &Model, boards: &Boards) -> Tensor<2> {
    let (table, device) = (model.layer(Layer::Input), &model.device.burn);
    let no_row = Tensor::zeros([1, table.dims()[1]], device);
    let mut sums = sum_rows(Tensor::cat(vec![table, no_row], 0), boards.feature_rows(device));
    if model.shape.has_patterns() {
        let added = sum_rows(model.layer(Layer::Patterns), boards.pattern_rows(device));
        let first_group = sums.clone().narrow(1, 0, Shape::GROUP) + added;
        sums = sums.slice_assign([0..2 * boards.len(), 0..Shape::GROUP], first_group);
    }
    let sums = sums.clamp(0.0, 1.0);
    let (groups, half) = (sums.reshape([-1, Shape::GROUP as i64]), Shape::GROUP / 2);
    groups.clone().narrow(1, 0, half) * groups.narrow(1, half, half)
}

/// For each position and then each view, the sum of its rows of a table.
fn sum_rows(table: Tensor<2>, views: [Tensor<2, Int>; 2]) -> Tensor<2> {
    let ([count, active], width) = (views[0].dims(), table.dims()[1]);
    let rows = Tensor::cat(views.into(), 1).reshape([2 * count * active, 1]);
    // `gather` and not `select`, since on a GPU only the first has a gradient that is parallel
    // over the rows.
    let gathered = table.gather(0, rows.expand([2 * count * active, width]));
    gathered.reshape([2 * count, active, width]).sum_dim(1).reshape([2 * count, width])
}
