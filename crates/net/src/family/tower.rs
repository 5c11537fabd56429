//! The `tower` family. Its activations are each square's channels, one square after another.

use std::sync::Arc;

use lasca_rules::{Direction, Position, Rules, Square};
use lasca_search::Rng;

use super::{Architecture, HEADROOM, Trunk, probes, uniform};
use crate::dense::{ACTIVATION_ONE, FloatLayer, MOST_NORM, Rectified};
use crate::features::{self, Features};
use crate::fixed_point::table;
use crate::kernel::{Aligned, Arithmetic, Block, Kernel, LANES, Task};
use crate::shape::check_size;
use crate::{Layer, Shape, Weights, WeightsError};

pub(super) struct Tower;

impl Architecture for Tower {
    fn needs_batches(&self) -> bool {
        true
    }

    fn has_blocks(&self) -> bool {
        true
    }

    fn check(&self, shape: Shape) -> Result<(), WeightsError> {
        check_size(shape.width(), 16, "a tower's width").and(check_size(
            shape.blocks(),
            1,
            "blocks",
        ))
    }

    fn activations(&self, shape: Shape) -> usize {
        Square::COUNT * shape.width()
    }

    fn own_layers(&self, shape: Shape) -> Vec<Layer> {
        (0..2 * shape.blocks())
            .flat_map(|n| [Layer::Convolution(n), Layer::ConvolutionBias(n)])
            .collect()
    }

    fn dims(&self, shape: Shape, layer: Layer) -> [usize; 2] {
        match layer {
            Layer::Input => [features::PLANES, shape.width()],
            Layer::Convolution(_) => [Shape::REACH * shape.width(), shape.width()],
            _ => [1, shape.width()],
        }
    }

    fn initial(&self, layer: Layer, dims: [usize; 2], rng: &mut Rng) -> Vec<f32> {
        let bound = match layer {
            Layer::Input => 0.3,
            // A block starts by changing little, which lets a tower train without normalising.
            Layer::Convolution(n) => (dims[0] as f32).sqrt().recip() * [2.0, 0.25][n % 2],
            _ => 0.0,
        };
        uniform(dims, bound, rng)
    }

    fn quantise(&self, weights: &Weights) -> Result<(Trunk, f64), WeightsError> {
        let (shape, input) = (weights.shape(), table(weights, Layer::Input, ACTIVATION_ONE)?);
        let block = |block: usize| {
            let [mut first, mut second] = [2 * block, 2 * block + 1].map(|n| {
                FloatLayer::new(weights, Layer::Convolution(n), Layer::ConvolutionBias(n))
            });
            first.balance(&mut second, MOST_NORM);
            Ok([Rectified::new(&first)?, Rectified::new(&second)?])
        };
        let mut trunk = TowerTrunk {
            input: Arc::new(input),
            blocks: (0..shape.blocks()).map(block).collect::<Result<_, _>>()?,
            inner: Aligned::zeros(shape.activations()),
            patch: Aligned::zeros(Shape::REACH * shape.width()),
        };
        let largest = Kernel::detect().run(Probing(&mut trunk))?;
        Ok((Trunk::Tower(trunk), largest))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TowerTrunk {
    /// A row for each plane.
    input: Arc<Aligned>,
    blocks: Arc<[[Rectified; 2]]>,
    /// Between the two convolutions of a block.
    inner: Aligned,
    /// The channels of one square and its neighbours.
    patch: Aligned,
}

impl TowerTrunk {
    #[inline(always)]
    pub(super) fn activate(
        &mut self,
        arithmetic: impl Arithmetic,
        rules: Rules,
        position: &Position,
        activations: &mut [Block],
    ) {
        embed(&self.input, &Features::of(rules, position), activations);
        for block in 0..self.blocks.len() {
            self.apply(arithmetic, block, activations);
        }
    }

    #[inline(always)]
    fn apply(&mut self, arithmetic: impl Arithmetic, block: usize, activations: &mut [Block]) {
        let [first, second] = &self.blocks[block];
        self.inner.fill(Block::default());
        convolve(arithmetic, first, activations, &mut self.patch, &mut self.inner);
        convolve(arithmetic, second, &self.inner, &mut self.patch, activations);
    }
}

/// Finds the largest squared norm of the activations on the probes, or a layer that nearly saturates.
struct Probing<'a>(&'a mut TowerTrunk);

impl Task for Probing<'_> {
    type Output = Result<f64, WeightsError>;

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) -> Self::Output {
        let (trunk, mut largest) = (self.0, 0.0_f64);
        let mut activations = trunk.inner.clone();
        let check = |layer: Layer, units: &[Block]| {
            let fits = units.iter().flat_map(|it| it.0).all(|it| (it / (i16::MAX / HEADROOM)) == 0);
            if fits { Ok(()) } else { Err(WeightsError::OutOfRange(layer)) }
        };
        for position in probes() {
            embed(&trunk.input, &Features::of(Rules::default(), &position), &mut activations);
            check(Layer::Input, &activations)?;
            for block in 0..trunk.blocks.len() {
                trunk.apply(arithmetic, block, &mut activations);
                check(Layer::Convolution(2 * block), &trunk.inner)?;
                check(Layer::Convolution(2 * block + 1), &activations)?;
            }
            let floats =
                activations.iter().flat_map(|it| it.0).map(|it| f32::from(it) / ACTIVATION_ONE);
            largest = largest.max(floats.map(|it| f64::from(it * it)).sum());
        }
        Ok(largest)
    }
}

/// Gives each square the sum of its planes' rows.
fn embed(table: &[Block], features: &Features, activations: &mut [Block]) {
    let width = activations.len() / Square::COUNT;
    activations.fill(Block::default());
    for feature in features.iter() {
        feature.for_each_plane(|square, plane| {
            let row = &table[plane * width..][..width];
            for (sums, weights) in activations[square * width..].iter_mut().zip(row) {
                (0..LANES)
                    .for_each(|lane| sums.0[lane] = sums.0[lane].saturating_add(weights.0[lane]));
            }
        });
    }
}

/// Adds the convolution of `input` to `output`, and rectifies the result.
#[inline(always)]
fn convolve(
    arithmetic: impl Arithmetic,
    layer: &Rectified,
    input: &[Block],
    patch: &mut [Block],
    output: &mut [Block],
) {
    let width = input.len() / Square::COUNT;
    for (square, output) in Square::all().zip(output.chunks_mut(width)) {
        let neighbours = Direction::ALL.map(|direction| square.neighbour(direction));
        for (part, source) in patch.chunks_mut(width).zip([Some(square)].iter().chain(&neighbours))
        {
            match source {
                Some(source) => part.copy_from_slice(&input[source.index() * width..][..width]),
                None => part.fill(Block::default()),
            }
        }
        layer.add_to(arithmetic, patch, output);
    }
}
