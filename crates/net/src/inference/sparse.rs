use std::array;

use lasca_rules::{Position, Rules};

use crate::Shape;
use crate::features::{Features, Patterns};
use crate::kernel::{Aligned, Arithmetic, Block, Update};
use crate::network::Layers;

/// The first layer of a `sparse` or a `patterns` network.
///
/// For each side it keeps the sums from the last position in which that side was to move, and
/// applies only the columns that differ.
#[derive(Clone, Debug)]
pub(super) struct SparseTrunk {
    /// By mover.
    accumulators: [Accumulator; 2],
    removed: Features,
    added: Features,
    context: Features,
}

#[derive(Clone, Debug)]
struct Accumulator {
    position: Option<Position>,
    sums: Aligned,
    patterns: Patterns,
}

impl SparseTrunk {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            accumulators: array::from_fn(|_| Accumulator {
                position: None,
                sums: Aligned::zeros(shape.width()),
                patterns: Patterns::EMPTY,
            }),
            removed: Features::empty(),
            added: Features::empty(),
            context: Features::empty(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.accumulators.iter_mut().for_each(|accumulator| accumulator.position = None);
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
        let Self { accumulators, removed, added, context } = self;
        let (mover, has_patterns) = (position.mover(), layers.patterns.is_some());
        let Accumulator { position: last, sums, patterns } = &mut accumulators[mover.index()];
        removed.clear();
        added.clear();
        context.clear();
        context.add_context(rules, position);
        let mut is_fresh = true;
        if let Some(last) = last {
            let changed = last.differences(position);
            let (gone, come) = (changed & last.occupied(), changed & position.occupied());
            is_fresh = gone.len() + come.len() >= position.occupied().len();
            if !is_fresh {
                for square in gone {
                    let column = last.column(square).expect("it is occupied");
                    removed.add_column(mover, square, column);
                    if has_patterns {
                        patterns.remove_column(mover, square, column);
                    }
                }
                for square in come {
                    let column = position.column(square).expect("it is occupied");
                    added.add_column(mover, square, column);
                    if has_patterns {
                        patterns.add_column(mover, square, column);
                    }
                }
            }
        }
        if is_fresh {
            added.add_board(position);
            if has_patterns {
                *patterns = Patterns::of(position);
            }
        }
        *last = Some(*position);
        let patterns = layers.patterns.as_ref().map(|table| (table.as_chunks().0, &*patterns));
        let update = Update { is_fresh, removed, added, passing: context, patterns };
        arithmetic.transform(&layers.input, &update, sums, activations);
    }
}
