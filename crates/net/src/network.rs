use std::sync::Arc;

use lasca_rules::{Position, Rules, Variant};
use lasca_search::Seed;
use rand::seq::IndexedRandom;

use crate::dense::{ACTIVATION_ONE, FloatLayer, Head, Rectified};
use crate::features::{Features, Kinds, Patterns};
use crate::fixed_point::{blocks, check_range};
use crate::kernel::{Aligned, Block, LANES, ONE};
use crate::{Family, Inference, Layer, Shape, Weights, WeightsError};

/// The largest norm that a rectified unit's weights are left with.
const MOST_NORM: f64 = 8.0;
/// A sum may take half of its range on the probes, which leaves the rest for unusual positions.
const HEADROOM: f32 = 2.0;

/// [`Weights`] rounded to 16-bit integers and laid out for the kernels. Clones share them.
#[derive(Clone, Debug)]
pub struct Network(pub(crate) Arc<Layers>);

#[derive(Debug)]
pub(crate) struct Layers {
    pub shape: Shape,
    /// A row for each plane; or for each feature, and then the summed rows of the [`Kinds`].
    pub input: Aligned,
    pub patterns: Option<Aligned>,
    pub convolutions: Vec<Rectified>,
    pub hidden: Rectified,
    pub value: Head,
    pub policy: Head,
}

impl Network {
    /// Rounds the weights. Layers are rescaled where that changes no answer, and one that would
    /// still saturate is refused.
    pub fn new(weights: &Weights) -> Result<Self, WeightsError> {
        let shape = weights.shape();
        let is_tower = shape.family() == Family::Tower;
        let input_one = if is_tower { ACTIVATION_ONE } else { ONE.into() };
        let table = |layer: Layer| {
            check_range(layer, &weights[layer], input_one)
                .map(|()| blocks(&weights[layer], input_one))
        };
        let (input, mut convolutions) = (table(Layer::Input)?, Vec::new());
        for block in 0..shape.blocks() {
            let [mut first, mut second] = [2 * block, 2 * block + 1].map(|n| {
                FloatLayer::new(weights, Layer::Convolution(n), Layer::ConvolutionBias(n))
            });
            first.balance(&mut second, MOST_NORM);
            convolutions.extend([Rectified::new(&first)?, Rectified::new(&second)?]);
        }
        let mut hidden = FloatLayer::new(weights, Layer::Hidden, Layer::HiddenBias);
        let mut value = FloatLayer::new(weights, Layer::Value, Layer::ValueBias);
        // Activations of at most 1 cannot take a unit of this norm past 127 (Cauchy-Schwarz).
        let safe_norm = 127.0 / (shape.activations() as f64 + 1.0).sqrt();
        hidden.balance(&mut value, safe_norm.clamp(1.0, MOST_NORM));
        let network = Self(Arc::new(Layers {
            shape,
            input: if is_tower {
                input
            } else {
                with_summed_rows(&input, shape.activations() / LANES)
            },
            patterns: shape.has_patterns().then(|| table(Layer::Patterns)).transpose()?,
            convolutions,
            hidden: Rectified::new(&hidden)?,
            value: Head::new(&value)?,
            policy: Head::new(&FloatLayer::new(weights, Layer::Policy, Layer::PolicyBias))?,
        }));
        if is_tower {
            let mut inference = Inference::new(network.clone(), Rules::default());
            let saturated = probes().find_map(|position| inference.nearly_saturated(&position));
            saturated.map_or(Ok(()), |layer| Err(WeightsError::OutOfRange(layer)))?;
        } else {
            probes().try_for_each(|position| check_first_sums(weights, &position))?;
        }
        Ok(network)
    }

    /// Its family and size.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }
}

/// A spread of positions from one random game, on which the sums are tried.
fn probes() -> impl Iterator<Item = Position> {
    let mut rng = Seed(1).rng();
    let next = move |position: &Position| {
        Some(position.after(*position.legal_moves(Variant::Classic).choose(&mut rng)?))
    };
    std::iter::successors(Some(Position::start()), next).step_by(3).take(24)
}

fn check_first_sums(weights: &Weights, position: &Position) -> Result<(), WeightsError> {
    let mut sums = vec![0.0; weights.shape().activations()];
    let features =
        Vec::from_iter(Features::of(Rules::default(), position).iter().map(|it| it.rows()[0]));
    let patterns = Vec::from_iter(Patterns::of(position).rows().map(|[plain, _]| plain));
    let patterns = weights.shape().has_patterns().then_some((Layer::Patterns, patterns));
    for (layer, rows) in [(Layer::Input, features)].into_iter().chain(patterns) {
        let [_, columns] = weights.shape().dims(layer);
        for row in rows {
            let terms = &weights[layer][row * columns..][..columns];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        check_range(layer, &sums, HEADROOM * f32::from(ONE))?;
    }
    Ok(())
}

/// The table of features, whose rows are so many blocks `wide`, followed by the summed rows.
fn with_summed_rows(features: &[Block], wide: usize) -> Aligned {
    let mut table = features.to_vec();
    for summed in Kinds::all_sums() {
        table.extend((0..wide).map(|at| {
            let terms = summed.iter().map(|feature| features[feature.rows()[0] * wide + at]);
            terms.fold(Block::default(), |sum, term| {
                Block(std::array::from_fn(|lane| sum.0[lane].wrapping_add(term.0[lane])))
            })
        }));
    }
    Aligned::new(table.into_iter())
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let [sparse, tower] = [Shape::sparse(128, 16), Shape::tower(16, 16, 1)]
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
            (Shape::sparse(128, 16), Layer::Input, 1000.0),
            (Shape::sparse(128, 16), Layer::Input, 100.0),
            (Shape::tower(16, 16, 1), Layer::Input, 300.0),
            (Shape::tower(16, 16, 1), Layer::Convolution(1), 5000.0),
        ] {
            let weights = scaled(&Weights::random(shape.unwrap(), Seed(1)), &[(layer, factor)]);
            assert!(
                matches!(Network::new(&weights), Err(WeightsError::OutOfRange(_))),
                "{layer:?}"
            );
        }
    }
}
