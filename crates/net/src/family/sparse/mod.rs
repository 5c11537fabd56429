//! The `sparse` and `patterns` families: half of the sums come from the board, and half from its
//! mirror image.

mod trunk;

use lasca_rules::{Position, Rules};
use lasca_search::Rng;

use super::{Architecture, HEADROOM, Trunk, probes, uniform};
use crate::features::{self, Features, Kinds, Patterns};
use crate::fixed_point::{check_range, table};
use crate::kernel::{Aligned, Block, LANES, ONE};
use crate::shape::check_size;
use crate::{Layer, Shape, Weights, WeightsError};
pub(super) use trunk::SparseTrunk;

pub(super) struct Sparse;

impl Architecture for Sparse {
    fn needs_batches(&self) -> bool {
        false
    }

    fn has_blocks(&self) -> bool {
        false
    }

    fn check(&self, shape: Shape) -> Result<(), WeightsError> {
        check_size(shape.width(), 2 * Shape::GROUP, "a sparse network's width")
    }

    fn activations(&self, shape: Shape) -> usize {
        shape.width() / 2
    }

    fn own_layers(&self, shape: Shape) -> Vec<Layer> {
        Vec::from_iter(shape.has_patterns().then_some(Layer::Patterns))
    }

    fn dims(&self, shape: Shape, layer: Layer) -> [usize; 2] {
        if layer == Layer::Input {
            [features::COUNT, shape.width() / 2]
        } else {
            [Patterns::ROWS, Shape::GROUP]
        }
    }

    fn initial(&self, layer: Layer, [rows, columns]: [usize; 2], rng: &mut Rng) -> Vec<f32> {
        if layer == Layer::Patterns {
            // A pattern that training never meets must add nothing.
            return vec![0.0; rows * columns];
        }
        let mut values = uniform([rows, columns], 0.03, rng);
        // A product learns only while both of its factors are above zero.
        values[features::BIAS as usize * columns..][..columns].fill(0.25);
        values
    }

    fn quantise(&self, weights: &Weights) -> Result<(Trunk, f64), WeightsError> {
        let (shape, rounded) = (weights.shape(), |layer: Layer| table(weights, layer, ONE.into()));
        let input = with_summed_rows(&rounded(Layer::Input)?, shape.activations() / LANES);
        let patterns = shape.has_patterns().then(|| rounded(Layer::Patterns)).transpose()?;
        probes().try_for_each(|position| check_first_sums(weights, &position))?;
        // No activation is above 1.
        Ok((
            Trunk::Sparse(Box::new(SparseTrunk::new(shape, input, patterns))),
            shape.activations() as f64,
        ))
    }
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
        check_range(layer, &sums, (HEADROOM * ONE).into())?;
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
