use std::array;
use std::sync::Arc;

use lasca_rules::{Position, Rules, Square};

use crate::Shape;
use crate::features::{BIAS, ColumnView, Feature, Kinds, Patterns, for_each_in_context};
use crate::kernel::{Aligned, Arithmetic, Block, GROUP, Group};

/// The first layer of a `sparse` or a `patterns` network.
///
/// For each side it keeps the sums of the columns' rows from the last position in which that side was
/// to move, and applies only the squares that differ.
#[derive(Clone, Debug)]
pub(crate) struct SparseTrunk {
    tables: Arc<Tables>,
    /// By mover.
    accumulators: [Accumulator; 2],
    /// Rows to take out of the sums, each with the row to put in.
    changes: [[Feature; 2]; 2 * Square::COUNT],
}

#[derive(Debug)]
struct Tables {
    /// A row for each feature, and then the summed rows of the [`Kinds`].
    input: Aligned,
    patterns: Option<Aligned>,
}

#[derive(Clone, Debug)]
struct Accumulator {
    /// `None` for an empty board.
    position: Option<Position>,
    /// By square: its kinds, and its state among the patterns.
    squares: [(Kinds, u16); Square::COUNT],
    patterns: Patterns,
    /// The plain view's, and then the mirrored view's.
    sums: Aligned,
}

impl SparseTrunk {
    pub(super) fn new(shape: Shape, input: Aligned, patterns: Option<Aligned>) -> Self {
        let empty = Accumulator {
            position: None,
            squares: [(Kinds::EMPTY, 0); Square::COUNT],
            patterns: Patterns::EMPTY,
            sums: Aligned::zeros(shape.width()),
        };
        let mut trunk = Self {
            tables: Arc::new(Tables { input, patterns }),
            accumulators: array::from_fn(|_| empty.clone()),
            changes: [[Feature::default(); 2]; 2 * Square::COUNT],
        };
        trunk.forget();
        trunk
    }

    pub(crate) fn forget(&mut self) {
        for Accumulator { position, squares, patterns, sums } in &mut self.accumulators {
            (*position, *patterns) = (None, Patterns::EMPTY);
            squares.fill((Kinds::EMPTY, 0));
            let row = sums.len() / 2;
            let bias = &self.tables.input[BIAS as usize * row..][..row];
            sums.chunks_mut(row).for_each(|view| view.copy_from_slice(bias));
        }
    }

    #[inline(always)]
    pub(crate) fn activate<A: Arithmetic>(
        &mut self,
        arithmetic: A,
        rules: Rules,
        position: &Position,
        activations: &mut [Block],
    ) {
        let changed = self.find_changes(position, self.tables.patterns.is_some());
        let Accumulator { patterns, sums, .. } = &mut self.accumulators[position.mover().index()];
        let (table, sums) =
            (self.tables.input.as_chunks::<GROUP>().0, sums.as_chunks_mut::<GROUP>().0);
        let (groups, products) = (sums.len() / 2, activations.as_chunks_mut::<{ GROUP / 2 }>().0);
        for at in 0..groups {
            let mut views = [arithmetic.load(&sums[at]), arithmetic.load(&sums[groups + at])];
            let row = |feature: Feature, view: usize| &table[feature.rows()[view] * groups + at];
            for &[gone, come] in &self.changes[..changed] {
                for (view, sums) in views.iter_mut().enumerate() {
                    *sums = arithmetic
                        .add(arithmetic.subtract(*sums, row(gone, view)), row(come, view));
                }
            }
            (sums[at], sums[groups + at]) =
                (arithmetic.store(views[0]), arithmetic.store(views[1]));
            if let (0, Some(table)) = (at, &self.tables.patterns) {
                let table: &[Group] = table.as_chunks().0;
                for [plain, mirrored] in patterns.rows() {
                    views = [
                        arithmetic.add(views[0], &table[plain]),
                        arithmetic.add(views[1], &table[mirrored]),
                    ];
                }
            }
            // One move changes most of the crosses, so they are not kept in the sums.
            for_each_in_context(
                rules,
                position,
                #[inline(always)]
                |feature| {
                    views = [
                        arithmetic.add(views[0], row(feature, 0)),
                        arithmetic.add(views[1], row(feature, 1)),
                    ];
                },
            );
            products[at] = arithmetic.multiply_halves(views[0]);
            products[groups + at] = arithmetic.multiply_halves(views[1]);
        }
    }

    /// Brings all of the mover's accumulator but its sums up to date, and returns how many `changes`
    /// those need.
    #[inline(always)]
    fn find_changes(&mut self, position: &Position, has_patterns: bool) -> usize {
        let (mover, mut count) = (position.mover(), 0);
        let Accumulator { position: last, squares, patterns, .. } =
            &mut self.accumulators[mover.index()];
        let differing = match last {
            Some(last) => last.differences(position),
            None => position.occupied(),
        };
        let mut lines = *patterns;
        for square in differing {
            let column = ColumnView::new(mover, position.column(square));
            let (kinds, state) = (Kinds::of(column), Patterns::state(column));
            let (old_kinds, old_state) =
                std::mem::replace(&mut squares[square.index()], (kinds, state));
            let (gone, come) = (old_kinds.rows(mover, square), kinds.rows(mover, square));
            // Writing whether or not they differ spares a branch that could not be predicted.
            for part in 0..2 {
                self.changes[count] = [gone[part], come[part]];
                count += usize::from(gone[part] != come[part]);
            }
            if has_patterns {
                lines.shift(square.seen_by(mover), state.wrapping_sub(old_state));
            }
        }
        (*last, *patterns) = (Some(*position), lines);
        count
    }
}
