use lasca_rules::{Direction, Position, Rules, Square};

use crate::Shape;
use crate::dense::Rectified;
use crate::features::Features;
use crate::kernel::{Aligned, Arithmetic, Block, LANES};
use crate::network::Layers;

/// A tower's working space. Its activations are each square's channels, one square after another.
#[derive(Clone, Debug)]
pub(super) struct TowerTrunk {
    /// Between the two convolutions of a block.
    pub inner: Aligned,
    /// The channels of one square and its neighbours.
    patch: Aligned,
}

impl TowerTrunk {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            inner: Aligned::zeros(shape.activations()),
            patch: Aligned::zeros(Shape::REACH * shape.width()),
        }
    }

    #[inline(always)]
    pub(super) fn activate(
        &mut self,
        arithmetic: impl Arithmetic,
        layers: &Layers,
        rules: Rules,
        position: &Position,
        activations: &mut [Block],
    ) {
        embed(&layers.input, &Features::of(rules, position), activations);
        for [first, second] in layers.convolutions.as_chunks().0 {
            self.inner.fill(Block::default());
            convolve(arithmetic, first, activations, &mut self.patch, &mut self.inner);
            convolve(arithmetic, second, &self.inner, &mut self.patch, activations);
        }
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
