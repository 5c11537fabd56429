//! What `burn` needs of each network family. `lasca-net` has the rest.

mod sparse;
mod tower;

use burn::tensor::Tensor;
use lasca_net::{Family, Shape};

use crate::Model;
use crate::boards::Boards;
pub(crate) use sparse::SparseLearner;

pub(crate) struct Definition {
    /// The trunk's forward pass. Its result is reshaped to a row of activations for each position.
    pub trunk: fn(&Model, &Boards) -> Tensor<2>,
    /// About how many floats backpropagation keeps for one position on a CPU.
    pub floats_a_position: fn(Shape) -> usize,
    /// Whether [`SparseLearner`] can train it.
    pub has_sparse_learner: bool,
}

pub(crate) fn definition(family: Family) -> Definition {
    match family {
        Family::Sparse | Family::Patterns => sparse::DEFINITION,
        Family::Tower => tower::DEFINITION,
    }
}
