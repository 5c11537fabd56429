use std::array;

use lasca_rules::{Position, Rules};

use crate::Shape;
use crate::features::Features;
use crate::kernel::{Arithmetic, Block, Update, zeros};

/// A sparse network's first layer.
///
/// For each side it keeps the sums from the last position in which that side was to move, and
/// applies only the columns that differ.
#[derive(Clone, Debug)]
pub(super) struct SparseTrunk {
    last: [(Option<Position>, Vec<Block>); 2],
    removed: Features,
    added: Features,
    context: Features,
}

impl SparseTrunk {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            last: array::from_fn(|_| (None, zeros(shape.width()))),
            removed: Features::empty(),
            added: Features::empty(),
            context: Features::empty(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.last.iter_mut().for_each(|(position, _)| *position = None);
    }

    #[inline(always)]
    pub(super) fn activate(
        &mut self,
        arithmetic: impl Arithmetic,
        table: &[Block],
        rules: Rules,
        position: &Position,
        activations: &mut [Block],
    ) {
        let Self { last, removed, added, context } = self;
        let mover = position.mover();
        let (last, sums) = &mut last[mover.index()];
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
                for (list, board, squares) in
                    [(&mut *removed, &*last, gone), (added, position, come)]
                {
                    for square in squares {
                        list.add_column(
                            mover,
                            square,
                            board.column(square).expect("it is occupied"),
                        );
                    }
                }
            }
        }
        if is_fresh {
            added.add_board(position);
        }
        *last = Some(*position);
        let update = Update { is_fresh, removed, added, passing: context };
        arithmetic.transform(table, &update, sums, activations);
    }
}
