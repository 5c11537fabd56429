use std::ops::Index;

use lasca_search::Seed;
use serde::{Deserialize, Serialize};

use crate::family::uniform;
use crate::fixed_point::to_fixed_point;
use crate::kernel::ONE;
use crate::{Family, Layer, Shape};

/// Why numbers do not make a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    /// The kernels cannot run this shape.
    #[error("{name} must be a multiple of {unit}, up to {}", 16 * unit)]
    UnsupportedSize {
        /// The size that is wrong.
        name: &'static str,
        /// What it must be a multiple of.
        unit: usize,
    },
    /// A tensor is absent or of the wrong size.
    #[error("the tensor {} is missing or has the wrong size", .0.name())]
    WrongTensor(Layer),
    /// A tensor holds NaN or an infinity.
    #[error("the tensor {} holds a number that is not finite", .0.name())]
    NotFinite(Layer),
    /// A tensor, or the sums that it leads to, would saturate in the integers that a network plays with.
    #[error("the tensor {} is too large for the 16-bit integers that a network plays with", .0.name())]
    OutOfRange(Layer),
}

/// A finite float for every parameter of a network. Index it by [`Layer`] for a row-major matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Described", into = "Described")]
pub struct Weights {
    shape: Shape,
    tensors: Vec<Vec<f32>>,
}

impl Weights {
    /// Takes each of the shape's tensors from `tensor`, and checks it.
    pub fn new(
        shape: Shape,
        mut tensor: impl FnMut(Layer) -> Vec<f32>,
    ) -> Result<Self, WeightsError> {
        let checked = |layer: Layer| {
            let values = tensor(layer);
            if values.len() != shape.dims(layer).iter().product::<usize>() {
                return Err(WeightsError::WrongTensor(layer));
            }
            let is_finite = values.iter().fold(true, |so_far, value| so_far & value.is_finite());
            if is_finite { Ok(values) } else { Err(WeightsError::NotFinite(layer)) }
        };
        let tensors = shape.checked()?.layers().map(checked).collect::<Result<_, _>>()?;
        Ok(Self { shape: shape.checked()?, tensors })
    }

    /// Weights to start training from.
    pub fn random(shape: Shape, seed: Seed) -> Self {
        let mut rng = seed.rng();
        let tensor = |layer: Layer| match (layer, shape.dims(layer)) {
            (Layer::Hidden | Layer::Value | Layer::Policy, dims) => {
                uniform(dims, (dims[0] as f32).sqrt().recip(), &mut rng)
            }
            (Layer::HiddenBias | Layer::ValueBias | Layer::PolicyBias, dims) => {
                uniform(dims, 0.0, &mut rng)
            }
            (of_trunk, dims) => shape.family().architecture().initial(of_trunk, dims, &mut rng),
        };
        Self { shape, tensors: shape.layers().map(tensor).collect() }
    }

    /// The same network in the `patterns` family, if it is `sparse`. Its new table is all zeros.
    #[must_use]
    pub fn with_patterns(mut self) -> Self {
        if self.shape.family() == Family::Sparse {
            self.shape = Shape::new(Family::Patterns, self.shape.width(), self.shape.hidden(), 0)
                .expect("the two families have the same sizes");
            self.tensors.push(vec![0.0; self.shape.dims(Layer::Patterns).iter().product()]);
        }
        self
    }

    /// The network less any pattern table, which makes it `sparse` and changes its answers.
    #[must_use]
    pub fn without_patterns(mut self) -> Self {
        self.shape = self.shape.without_patterns();
        self.tensors.truncate(self.shape.layers().count());
        self
    }

    /// Rounds any pattern table to the precision at which it is played and a checkpoint stores it.
    #[must_use]
    pub fn with_rounded_patterns(mut self) -> Self {
        if self.shape.has_patterns() {
            let round = |value: &mut f32| *value = pattern_weight(fixed_pattern_weight(*value));
            self.tensors[Layer::Patterns.index()].iter_mut().for_each(round);
        }
        self
    }

    /// A checksum of the numbers, which tells one network from another wherever each is kept.
    pub fn checksum(&self) -> u32 {
        let bytes = Vec::from_iter(self.tensors.iter().flatten().flat_map(|it| it.to_le_bytes()));
        crc32c::crc32c(&bytes)
    }

    /// The family and size of the network.
    pub const fn shape(&self) -> Shape {
        self.shape
    }
}

impl Index<Layer> for Weights {
    type Output = [f32];

    fn index(&self, layer: Layer) -> &[f32] {
        &self.tensors[layer.index()]
    }
}

fn fixed_pattern_weight(weight: f32) -> i16 {
    to_fixed_point(weight, ONE.into())
}

fn pattern_weight(fixed: i16) -> f32 {
    f32::from(fixed) / f32::from(ONE)
}

/// A checkpoint's form of [`Weights`]. Most fixed-point weights take one byte in `bincode`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Compact {
    floats: Described,
    patterns: Vec<i16>,
}

impl From<&Weights> for Compact {
    fn from(weights: &Weights) -> Self {
        let shape = weights.shape;
        let floats = shape.without_patterns().layers().map(|layer| weights[layer].to_vec());
        let patterns = if shape.has_patterns() { &weights[Layer::Patterns] } else { &[] };
        Self {
            floats: Weights { shape, tensors: floats.collect() }.into(),
            patterns: patterns.iter().copied().map(fixed_pattern_weight).collect(),
        }
    }
}

impl TryFrom<Compact> for Weights {
    type Error = WeightsError;

    fn try_from(Compact { mut floats, patterns }: Compact) -> Result<Self, WeightsError> {
        floats.tensors.push(NamedTensor {
            name: Layer::Patterns.name(),
            dims: vec![patterns.len() / Shape::GROUP, Shape::GROUP],
            values: patterns.into_iter().map(pattern_weight).collect(),
        });
        floats.try_into()
    }
}

/// The stored form, which names its tensors.
#[derive(Serialize, Deserialize)]
struct Described {
    shape: Shape,
    tensors: Vec<NamedTensor>,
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
            name: layer.name(),
            dims: shape.dims(layer).to_vec(),
            values,
        };
        Self { shape, tensors: shape.layers().zip(tensors).map(named).collect() }
    }
}

impl TryFrom<Described> for Weights {
    type Error = WeightsError;

    fn try_from(Described { shape, mut tensors }: Described) -> Result<Self, WeightsError> {
        Self::new(shape, |layer| {
            let (name, dims) = (layer.name(), shape.dims(layer));
            let found =
                tensors.iter_mut().find(|tensor| tensor.name == name && tensor.dims == dims);
            found.map(|tensor| std::mem::take(&mut tensor.values)).unwrap_or_default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_are_not_finite_cannot_be_made() {
        let Weights { shape, mut tensors } =
            Weights::random(Shape::new(Family::Sparse, 128, 16, 0).unwrap(), Seed(1));
        tensors[Layer::Value.index()][5] = f32::NAN;
        let made = Weights::new(shape, |layer| tensors[layer.index()].clone());
        assert_eq!(made, Err(WeightsError::NotFinite(Layer::Value)));
    }
}
