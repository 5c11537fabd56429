use std::ops::Index;

use lasca_search::Seed;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{features, policy};

/// Why numbers do not make a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The kernels cannot run this shape.
    #[error(
        "the width must be a multiple of 128 up to 2048, and hidden a multiple of 16 up to 256"
    )]
    UnsupportedShape,
    /// A tensor is absent, misplaced or of the wrong size.
    #[error("the tensor {0} is missing or has the wrong size")]
    WrongTensor(&'static str),
    /// A tensor holds NaN or an infinity.
    #[error("the tensor {0} holds a number that is not finite")]
    NotFinite(&'static str),
}

/// The size of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    width: usize,
    hidden: usize,
}

impl Shape {
    /// A first layer of `width` sums, whose halves are multiplied pairwise, and a value head with
    /// `hidden` units.
    pub fn new(width: usize, hidden: usize) -> Result<Self, WeightsError> {
        let fits = |size: usize, unit: usize| {
            size.is_multiple_of(unit) && (1..=16).contains(&(size / unit))
        };
        if fits(width, 128) && fits(hidden, 16) {
            Ok(Self { width, hidden })
        } else {
            Err(WeightsError::UnsupportedShape)
        }
    }

    /// The number of sums in the first layer.
    pub const fn width(self) -> usize {
        self.width
    }

    /// The number of units in the value head.
    pub const fn hidden(self) -> usize {
        self.hidden
    }
}

/// One of a network's tensors. Each is a matrix with a row for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// A row for each feature.
    Input,
    /// From the activations to the value head's units.
    Hidden,
    /// Their biases.
    HiddenBias,
    /// From those units to the logits of a win, a draw and a loss.
    Value,
    /// Their biases.
    ValueBias,
    /// From the activations to the policy slots.
    Policy,
    /// Their biases.
    PolicyBias,
}

impl Layer {
    /// Every tensor, in stored order.
    pub const ALL: [Self; 7] = [
        Self::Input,
        Self::Hidden,
        Self::HiddenBias,
        Self::Value,
        Self::ValueBias,
        Self::Policy,
        Self::PolicyBias,
    ];

    /// Its name in a checkpoint.
    pub const fn name(self) -> &'static str {
        [
            "input.weight",
            "hidden.weight",
            "hidden.bias",
            "value.weight",
            "value.bias",
            "policy.weight",
            "policy.bias",
        ][self as usize]
    }

    /// Its rows and columns.
    pub const fn dims(self, shape: Shape) -> [usize; 2] {
        match self {
            Self::Input => [features::COUNT, shape.width],
            Self::Hidden => [shape.width / 2, shape.hidden],
            Self::HiddenBias => [1, shape.hidden],
            Self::Value => [shape.hidden, 3],
            Self::ValueBias => [1, 3],
            Self::Policy => [shape.width / 2, policy::SLOTS],
            Self::PolicyBias => [1, policy::SLOTS],
        }
    }
}

/// A finite float for every parameter of a network. Index it by [`Layer`] for a row-major matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Described", into = "Described")]
pub struct Weights {
    shape: Shape,
    tensors: [Vec<f32>; 7],
}

impl Weights {
    /// Checks and wraps a tensor for each of [`Layer::ALL`].
    pub fn new(shape: Shape, tensors: [Vec<f32>; 7]) -> Result<Self, WeightsError> {
        for (layer, values) in Layer::ALL.into_iter().zip(&tensors) {
            if values.len() != layer.dims(shape).iter().product() {
                return Err(WeightsError::WrongTensor(layer.name()));
            }
            if !values.iter().all(|value| value.is_finite()) {
                return Err(WeightsError::NotFinite(layer.name()));
            }
        }
        Ok(Self { shape, tensors })
    }

    /// Weights to start training from.
    pub fn random(shape: Shape, seed: Seed) -> Self {
        let mut rng = seed.rng();
        let mut tensors = Layer::ALL.map(|layer| {
            let [rows, columns] = layer.dims(shape);
            let bound = match layer {
                Layer::Input => 0.05,
                Layer::Hidden | Layer::Value | Layer::Policy => (rows as f32).sqrt().recip(),
                Layer::HiddenBias | Layer::ValueBias | Layer::PolicyBias => 0.0,
            };
            (0..rows * columns).map(|_| bound * rng.random_range(-1.0..1.0_f32)).collect::<Vec<_>>()
        });
        // A product learns only while both of its factors are above zero, so they start there.
        tensors[Layer::Input as usize][features::BIAS as usize * shape.width..][..shape.width]
            .fill(0.25);
        Self { shape, tensors }
    }

    /// The size of the network.
    pub const fn shape(&self) -> Shape {
        self.shape
    }
}

impl Index<Layer> for Weights {
    type Output = [f32];

    fn index(&self, layer: Layer) -> &[f32] {
        &self.tensors[layer as usize]
    }
}

/// The stored form, which names its family and tensors.
#[derive(Serialize, Deserialize)]
struct Described {
    family: Family,
    tensors: Vec<NamedTensor>,
}

#[derive(Serialize, Deserialize)]
enum Family {
    Sparse { width: usize, hidden: usize },
}

#[derive(Serialize, Deserialize)]
struct NamedTensor {
    name: String,
    dims: Vec<usize>,
    values: Vec<f32>,
}

impl From<Weights> for Described {
    fn from(Weights { shape, tensors }: Weights) -> Self {
        let named = |(layer, values): (Layer, Vec<f32>)| NamedTensor {
            name: layer.name().to_owned(),
            dims: layer.dims(shape).to_vec(),
            values,
        };
        Self {
            family: Family::Sparse { width: shape.width, hidden: shape.hidden },
            tensors: Layer::ALL.into_iter().zip(tensors).map(named).collect(),
        }
    }
}

impl TryFrom<Described> for Weights {
    type Error = WeightsError;

    fn try_from(Described { family, mut tensors }: Described) -> Result<Self, WeightsError> {
        let Family::Sparse { width, hidden } = family;
        let shape = Shape::new(width, hidden)?;
        let values = Layer::ALL.map(|layer| {
            let found = tensors
                .iter_mut()
                .find(|tensor| tensor.name == layer.name() && tensor.dims == layer.dims(shape));
            found.map(|tensor| std::mem::take(&mut tensor.values)).unwrap_or_default()
        });
        Self::new(shape, values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_are_not_finite_cannot_be_made() {
        let Weights { shape, mut tensors } = Weights::random(Shape::new(128, 16).unwrap(), Seed(1));
        tensors[Layer::Value as usize][5] = f32::NAN;
        assert_eq!(Weights::new(shape, tensors), Err(WeightsError::NotFinite("value.weight")));
    }
}
