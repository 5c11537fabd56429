use serde::{Deserialize, Serialize};

use crate::{Family, Layer, WeightsError, policy};

/// The family and size of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    family: Family,
    width: usize,
    hidden: usize,
    blocks: usize,
}

impl Shape {
    /// A sparse network's sums come in groups of so many. The two halves of a group are clipped to
    /// between 0 and 1, and multiplied pairwise.
    pub const GROUP: usize = 64;
    /// The squares that a tower's convolution reads: its own, then one in each direction.
    pub const REACH: usize = 5;

    /// A trunk of some `width`, and a value head of `hidden` units. `blocks` counts only in a family
    /// that has any. A size that the kernels cannot run is refused.
    pub fn new(
        family: Family,
        width: usize,
        hidden: usize,
        blocks: usize,
    ) -> Result<Self, WeightsError> {
        let blocks = if family.architecture().has_blocks() { blocks } else { 0 };
        let shape = Self { family, width, hidden, blocks };
        let checked =
            check_size(hidden, 16, "hidden").and_then(|()| family.architecture().check(shape));
        checked.map(|()| shape)
    }

    /// The same again, for a shape that was read from a file.
    pub(crate) fn checked(self) -> Result<Self, WeightsError> {
        Self::new(self.family, self.width, self.hidden, self.blocks)
    }

    /// The kind of trunk.
    pub const fn family(self) -> Family {
        self.family
    }

    /// Whether it has the layer [`Layer::Patterns`].
    pub const fn has_patterns(self) -> bool {
        matches!(self.family, Family::Patterns)
    }

    /// The shape of its other layers.
    #[must_use]
    pub const fn without_patterns(self) -> Self {
        if self.has_patterns() { Self { family: Family::Sparse, ..self } } else { self }
    }

    /// A sparse network's sums, or a tower's channels.
    pub const fn width(self) -> usize {
        self.width
    }

    /// The units in the value head.
    pub const fn hidden(self) -> usize {
        self.hidden
    }

    /// A tower's residual blocks. A sparse network has none.
    pub const fn blocks(self) -> usize {
        self.blocks
    }

    /// The numbers that the trunk hands to the heads.
    pub fn activations(self) -> usize {
        self.family.architecture().activations(self)
    }

    /// Every tensor, in stored order.
    pub fn layers(self) -> impl Iterator<Item = Layer> {
        use Layer::*;
        let shared = [Input, Hidden, HiddenBias, Value, ValueBias, Policy, PolicyBias];
        shared.into_iter().chain(self.family.architecture().own_layers(self))
    }

    /// A tensor's rows and columns.
    pub fn dims(self, layer: Layer) -> [usize; 2] {
        match layer {
            Layer::Hidden => [self.activations(), self.hidden],
            Layer::HiddenBias => [1, self.hidden],
            Layer::Value => [self.hidden, 1],
            Layer::ValueBias => [1, 1],
            Layer::Policy => [self.activations(), policy::SLOTS],
            Layer::PolicyBias => [1, policy::SLOTS],
            of_trunk => self.family.architecture().dims(self, of_trunk),
        }
    }
}

/// Refuses a size that is not from 1 to 16 times its `unit`.
pub(crate) fn check_size(size: usize, unit: usize, name: &'static str) -> Result<(), WeightsError> {
    let fits = size.is_multiple_of(unit) && (1..=16).contains(&(size / unit));
    if fits { Ok(()) } else { Err(WeightsError::UnsupportedSize { name, unit }) }
}
