use lasca_rules::Square;
use serde::{Deserialize, Serialize};

use crate::{WeightsError, features, policy};

/// The kind of trunk that turns a position into activations. All have the same two heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    /// One layer that adds up a row for each feature. It is made for a CPU.
    Sparse,
    /// Residual convolutions over the squares and their neighbours. It is made for a GPU.
    Tower,
    /// `Sparse`, with a large table of [patterns](features::Patterns) that adds to the first group
    /// of sums in each view.
    Patterns,
}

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

    /// A first layer of `width` sums, half from the board and half from its mirror image, and a
    /// value head of `hidden` units.
    pub fn sparse(width: usize, hidden: usize) -> Result<Self, WeightsError> {
        Self { family: Family::Sparse, width, hidden, blocks: 0 }.checked()
    }

    /// The same with a table of patterns.
    pub fn patterns(width: usize, hidden: usize) -> Result<Self, WeightsError> {
        Self { family: Family::Patterns, width, hidden, blocks: 0 }.checked()
    }

    /// So many `blocks` of two convolutions with `width` channels, and a value head of `hidden` units.
    pub fn tower(width: usize, hidden: usize, blocks: usize) -> Result<Self, WeightsError> {
        Self { family: Family::Tower, width, hidden, blocks }.checked()
    }

    /// The shape, if the kernels can run it.
    pub(crate) fn checked(self) -> Result<Self, WeightsError> {
        let fits = |size: usize, unit: usize| {
            size.is_multiple_of(unit) && (1..=16).contains(&(size / unit))
        };
        let wanted = match self.family {
            _ if !fits(self.hidden, 16) => "hidden must be a multiple of 16, up to 256",
            Family::Sparse | Family::Patterns if !fits(self.width, 2 * Self::GROUP) => {
                "a sparse network's width must be a multiple of 128, up to 2048"
            }
            Family::Sparse | Family::Patterns if self.blocks != 0 => {
                "a sparse network has no blocks"
            }
            Family::Tower if !fits(self.width, 16) => {
                "a tower's width must be a multiple of 16, up to 256"
            }
            Family::Tower if !fits(self.blocks, 1) => "a tower has from 1 to 16 blocks",
            _ => return Ok(self),
        };
        Err(WeightsError::UnsupportedShape(wanted))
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
    pub const fn activations(self) -> usize {
        match self.family {
            Family::Sparse | Family::Patterns => self.width / 2,
            Family::Tower => Square::COUNT * self.width,
        }
    }

    /// Every tensor, in stored order.
    pub fn layers(self) -> impl Iterator<Item = Layer> {
        use Layer::*;
        let convolutions = (0..2 * self.blocks).flat_map(|n| [Convolution(n), ConvolutionBias(n)]);
        [Input, Hidden, HiddenBias, Value, ValueBias, Policy, PolicyBias]
            .into_iter()
            .chain(convolutions)
            .chain(self.has_patterns().then_some(Patterns))
    }

    /// A tensor's rows and columns.
    pub const fn dims(self, layer: Layer) -> [usize; 2] {
        match (layer, self.family) {
            (Layer::Input, Family::Tower) => [features::PLANES, self.width],
            (Layer::Input, _) => [features::COUNT, self.width / 2],
            (Layer::Patterns, _) => [features::Patterns::ROWS, Self::GROUP],
            (Layer::Hidden, _) => [self.activations(), self.hidden],
            (Layer::HiddenBias, _) => [1, self.hidden],
            (Layer::Value, _) => [self.hidden, 1],
            (Layer::ValueBias, _) => [1, 1],
            (Layer::Policy, _) => [self.activations(), policy::SLOTS],
            (Layer::PolicyBias, _) => [1, policy::SLOTS],
            (Layer::Convolution(_), _) => [Self::REACH * self.width, self.width],
            (Layer::ConvolutionBias(_), _) => [1, self.width],
        }
    }
}

/// One of a network's tensors. Each is a matrix with a row for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// A row for each feature, or in a tower for each plane.
    Input,
    /// From the activations to the value head's units.
    Hidden,
    /// Their biases.
    HiddenBias,
    /// From those units to the log-odds of the mover's chances.
    Value,
    /// Its bias.
    ValueBias,
    /// From the activations to the policy slots.
    Policy,
    /// Their biases.
    PolicyBias,
    /// A tower's convolution, counted from 0. Each block has two.
    Convolution(usize),
    /// Its biases.
    ConvolutionBias(usize),
    /// A row for each pattern.
    Patterns,
}

impl Layer {
    /// Its place among [`Shape::layers`].
    pub const fn index(self) -> usize {
        match self {
            Self::Input => 0,
            Self::Hidden => 1,
            Self::HiddenBias => 2,
            Self::Value => 3,
            Self::ValueBias => 4,
            Self::Policy => 5,
            Self::PolicyBias => 6,
            Self::Convolution(n) => 7 + 2 * n,
            Self::ConvolutionBias(n) => 8 + 2 * n,
            // No family has both patterns and convolutions.
            Self::Patterns => 7,
        }
    }

    /// Its name in a checkpoint.
    pub fn name(self) -> String {
        match self {
            Self::Input => "input.weight".to_owned(),
            Self::Hidden => "hidden.weight".to_owned(),
            Self::HiddenBias => "hidden.bias".to_owned(),
            Self::Value => "value.weight".to_owned(),
            Self::ValueBias => "value.bias".to_owned(),
            Self::Policy => "policy.weight".to_owned(),
            Self::PolicyBias => "policy.bias".to_owned(),
            Self::Convolution(n) => format!("convolution.{n}.weight"),
            Self::ConvolutionBias(n) => format!("convolution.{n}.bias"),
            Self::Patterns => "patterns.weight".to_owned(),
        }
    }
}
