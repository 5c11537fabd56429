use std::sync::Arc;

use crate::dense::{FloatLayer, Head, MOST_NORM, Rectified};
use crate::family::Trunk;
use crate::{Layer, Shape, Weights, WeightsError};

/// [`Weights`] rounded to 16-bit integers and laid out for the kernels. Clones share them.
#[derive(Clone, Debug)]
pub struct Network(pub(crate) Arc<Layers>);

#[derive(Debug)]
pub(crate) struct Layers {
    pub shape: Shape,
    /// Each thread uses a clone of it.
    pub trunk: Trunk,
    pub hidden: Rectified,
    pub value: Head,
    pub policy: Head,
}

impl Network {
    /// Rounds the weights. Layers are rescaled where that changes no answer, and one that would
    /// still saturate is refused.
    pub fn new(weights: &Weights) -> Result<Self, WeightsError> {
        let shape = weights.shape();
        let (trunk, squared_norm) = shape.family().architecture().quantise(weights)?;
        let mut hidden = FloatLayer::new(weights, Layer::Hidden, Layer::HiddenBias);
        let mut value = FloatLayer::new(weights, Layer::Value, Layer::ValueBias);
        // The activations cannot take a unit of this norm past 127 (Cauchy-Schwarz).
        let safe_norm = 127.0 / (squared_norm + 1.0).sqrt();
        hidden.balance(&mut value, safe_norm.clamp(1.0, MOST_NORM));
        let (hidden, value) = (Rectified::new(&hidden)?, Head::new(&value)?);
        let policy = Head::new(&FloatLayer::new(weights, Layer::Policy, Layer::PolicyBias))?;
        Ok(Self(Arc::new(Layers { shape, trunk, hidden, value, policy })))
    }

    /// Its family and size.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }
}

#[cfg(test)]
mod tests {
    use lasca_rules::Rules;
    use lasca_search::Seed;

    use super::*;
    use crate::family::probes;
    use crate::{Family, Inference};

    fn scaled(weights: &Weights, factors: &[(Layer, f32)]) -> Weights {
        let tensor = |layer: Layer| {
            let factor = factors.iter().find(|(own, _)| *own == layer).map_or(1.0, |it| it.1);
            weights[layer].iter().map(|weight| weight * factor).collect()
        };
        Weights::new(weights.shape(), tensor).unwrap()
    }

    fn answers(weights: &Weights) -> Vec<f32> {
        let mut inference = Inference::new(Network::new(weights).unwrap(), Rules::default());
        probes().map(|position| inference.forward(&position, &[], &mut [])).collect()
    }

    #[test]
    fn moving_a_factor_across_a_rectifier_changes_no_answer() {
        let [sparse, tower] =
            [Shape::new(Family::Sparse, 128, 16, 0), Shape::new(Family::Tower, 16, 16, 1)]
                .map(|shape| Weights::random(shape.unwrap(), Seed(1)));
        let sparse = scaled(&sparse, &[(Layer::Input, 3.0), (Layer::Value, 10.0)]);
        for (weights, first, second) in [
            (&sparse, Layer::Hidden, Layer::Value),
            (&tower, Layer::Hidden, Layer::Value),
            (&tower, Layer::Convolution(0), Layer::Convolution(1)),
        ] {
            let expected = answers(weights);
            assert!(expected.iter().any(|answer| answer.abs() > 0.05));
            for factor in [512.0, 1.0 / 512.0] {
                let found = answers(&scaled(weights, &[(first, factor), (second, 1.0 / factor)]));
                let is_near = |(a, b): (&f32, &f32)| (a - b).abs() < 0.025;
                assert!(found.iter().zip(&expected).all(is_near), "{first:?} × {factor}");
            }
        }
    }

    #[test]
    fn a_layer_that_no_scale_can_fit_is_refused_by_name() {
        for (shape, layer, factor) in [
            (Shape::new(Family::Sparse, 128, 16, 0), Layer::Input, 1000.0),
            (Shape::new(Family::Sparse, 128, 16, 0), Layer::Input, 100.0),
            (Shape::new(Family::Tower, 16, 16, 1), Layer::Input, 300.0),
            (Shape::new(Family::Tower, 16, 16, 1), Layer::Convolution(1), 5000.0),
        ] {
            let weights = scaled(&Weights::random(shape.unwrap(), Seed(1)), &[(layer, factor)]);
            assert!(
                matches!(Network::new(&weights), Err(WeightsError::OutOfRange(_))),
                "{layer:?}"
            );
        }
    }
}
