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

/// A view's rows are gathered so many at a time, since some devices hold only 128 MiB in one buffer.
const ROWS_AT_ONCE: usize = 16;

pub(super) const DEFINITION: Definition =
    Definition { trunk, floats_a_position: |shape| 2 * shape.width(), has_sparse_learner: true };

/// Has a row for each position, and then one for its mirror image. Both views go through the same
/// weights, so each position teaches them twice.
///
/// It stays in full precision: it has no large product for tensor cores to speed up.
fn trunk(model: &Model, boards: &Boards) -> Tensor<2> {
    let device = &model.device.burn;
    let mut sums = sum_rows(model.layer(Layer::Input), boards.feature_rows(device));
    if model.shape.has_patterns() {
        let added = sum_rows(model.layer(Layer::Patterns), boards.pattern_rows(device));
        let first_group = sums.clone().narrow(1, 0, Shape::GROUP) + added;
        sums = sums.slice_assign([0..2 * boards.len(), 0..Shape::GROUP], first_group);
    }
    let sums = sums.clamp(0.0, 1.0);
    let (groups, half) = (sums.reshape([-1, Shape::GROUP as i64]), Shape::GROUP / 2);
    groups.clone().narrow(1, 0, half) * groups.narrow(1, half, half)
}

/// For each position and then each view, the sum of its rows of a table. A row past its end adds nothing.
fn sum_rows(table: Tensor<2>, views: [Tensor<2, Int>; 2]) -> Tensor<2> {
    let ([count, active], [length, width]) = (views[0].dims(), table.dims());
    let rows = Tensor::cat(views.into(), 1).reshape([2 * count, active]);
    let sum = |rows: Tensor<2, Int>| {
        let taken = rows.dims()[1];
        let rows = rows.reshape([2 * count * taken, 1]);
        let is_present = rows.clone().lower_elem(length as i32).float();
        // `gather` and not `select`, since on a GPU only the first has a gradient that is parallel
        // over the rows.
        let places = rows.clamp_max(length as i32 - 1).expand([2 * count * taken, width]);
        (table.clone().gather(0, places) * is_present).reshape([2 * count, taken, width]).sum_dim(1)
    };
    let sums = rows.split(ROWS_AT_ONCE, 1).into_iter().map(sum).reduce(|all, more| all + more);
    sums.expect("a position has a row").reshape([2 * count, width])
}
