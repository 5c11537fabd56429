//! The network families. Each is a trunk, which turns a position into the activations that the two
//! heads read, and has a module here and one in `lasca-learn`.

mod sparse;
mod tower;

use lasca_rules::{Position, Rules, Variant};
use lasca_search::{Rng, Seed};
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use crate::kernel::{Arithmetic, Block};
use crate::{Layer, Shape, Weights, WeightsError};

/// A sum may take half of its range on the [`probes`], which leaves the rest for unusual positions.
const HEADROOM: i16 = 2;

/// The kind of a network's trunk. Files store its place in this list, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// One layer that adds up a row for each feature. It is made for a CPU.
    Sparse,
    /// Residual convolutions over the squares and their neighbours. It is made for a GPU.
    Tower,
    /// `Sparse`, with a large table of [patterns](crate::features::Patterns) that adds to the first
    /// group of sums in each view.
    Patterns,
}

impl Family {
    /// Every family.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub(crate) fn architecture(self) -> &'static dyn Architecture {
        match self {
            Self::Sparse | Self::Patterns => &sparse::Sparse,
            Self::Tower => &tower::Tower,
        }
    }

    /// Whether one evaluation is so slow that self-play and the gate must batch them, and that tree
    /// search should not spend one on every move.
    pub fn needs_batches(self) -> bool {
        self.architecture().needs_batches()
    }
}

/// All that a family decides outside `burn`. Its layers are [`Layer::Input`] and its own.
pub(crate) trait Architecture {
    /// See [`Family::needs_batches`].
    fn needs_batches(&self) -> bool;
    /// Whether [`Shape::blocks`] means anything to it.
    fn has_blocks(&self) -> bool;
    /// Refuses sizes that its trunk cannot run.
    fn check(&self, shape: Shape) -> Result<(), WeightsError>;
    /// See [`Shape::activations`]. It must be a multiple of 16.
    fn activations(&self, shape: Shape) -> usize;
    /// The layers that come after the ones that every family has.
    fn own_layers(&self, shape: Shape) -> Vec<Layer>;
    /// The rows and columns of one of its layers.
    fn dims(&self, shape: Shape, layer: Layer) -> [usize; 2];
    /// The weights that one of its layers starts with.
    fn initial(&self, layer: Layer, dims: [usize; 2], rng: &mut Rng) -> Vec<f32>;
    /// Its trunk in integers, and a bound on the squared norm of the activations. Weights that would
    /// saturate are refused.
    fn quantise(&self, weights: &Weights) -> Result<(Trunk, f64), WeightsError>;
}

/// A trunk in integers, with one thread's working space. Clones share the weights.
#[derive(Clone, Debug)]
pub(crate) enum Trunk {
    Sparse(Box<sparse::SparseTrunk>),
    Tower(tower::TowerTrunk),
}

impl Trunk {
    #[inline(always)]
    pub(crate) fn activate(
        &mut self,
        arithmetic: impl Arithmetic,
        rules: Rules,
        position: &Position,
        activations: &mut [Block],
    ) {
        match self {
            Self::Sparse(trunk) => trunk.activate(arithmetic, rules, position, activations),
            Self::Tower(trunk) => trunk.activate(arithmetic, rules, position, activations),
        }
    }

    /// Drops whatever it keeps from earlier positions.
    pub(crate) fn forget(&mut self) {
        if let Self::Sparse(trunk) = self {
            trunk.forget();
        }
    }
}

/// A matrix of random numbers within a `bound`.
pub(crate) fn uniform([rows, columns]: [usize; 2], bound: f32, rng: &mut Rng) -> Vec<f32> {
    (0..rows * columns).map(|_| bound * rng.random_range(-1.0..1.0_f32)).collect()
}

/// A spread of positions from one random game, on which the sums are tried.
pub(crate) fn probes() -> impl Iterator<Item = Position> {
    let mut rng = Seed(1).rng();
    let next = move |position: &Position| {
        Some(position.after(*position.legal_moves(Variant::Classic).choose(&mut rng)?))
    };
    std::iter::successors(Some(Position::start()), next).step_by(3).take(24)
}
