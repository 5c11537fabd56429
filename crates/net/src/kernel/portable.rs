use std::array;

use super::{Arithmetic, Block, GROUP, LANES, ONE, Task, Update};
use crate::features::Feature;

#[derive(Clone, Copy)]
struct Portable;

#[inline(never)]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run(Portable)
}

impl Arithmetic for Portable {
    #[inline]
    fn transform(
        self,
        table: &[Block],
        update: &Update<'_>,
        sums: &mut [Block],
        activations: &mut [Block],
    ) {
        let (table, sums) = (table.as_chunks::<GROUP>().0, sums.as_chunks_mut::<GROUP>().0);
        let (groups, products) = (sums.len() / 2, activations.as_chunks_mut::<{ GROUP / 2 }>().0);
        for (at, (kept, products)) in sums.iter_mut().zip(products).enumerate() {
            let row = |feature: Feature| &table[feature.rows()[at / groups] * groups + at % groups];
            let mut group = if update.is_fresh { [Block::default(); GROUP] } else { *kept };
            update.removed.iter().for_each(|&gone| apply(&mut group, row(gone), i16::wrapping_sub));
            update.added.iter().for_each(|&come| apply(&mut group, row(come), i16::wrapping_add));
            *kept = group;
            update.passing.iter().for_each(|&now| apply(&mut group, row(now), i16::wrapping_add));
            if let (0, Some((table, patterns))) = (at % groups, update.patterns) {
                for rows in patterns.rows() {
                    apply(&mut group, &table[rows[at / groups]], i16::wrapping_add);
                }
            }
            for (block, product) in products.iter_mut().enumerate() {
                let factors = [group[block], group[GROUP / 2 + block]];
                product.0 = array::from_fn(|lane| {
                    let [a, b] = factors.map(|sum| i32::from(sum.0[lane].clamp(0, ONE)));
                    ((a * b + (1 << 9)) >> 10) as i16
                });
            }
        }
    }

    #[inline]
    fn dot(self, a: &[Block], b: &[Block]) -> i32 {
        let mut sums = [0_i32; LANES];
        for (a, b) in a.iter().zip(b) {
            sums = array::from_fn(|lane| {
                sums[lane].wrapping_add(i32::from(a.0[lane]) * i32::from(b.0[lane]))
            });
        }
        sums.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline]
    fn dots(self, rows: &[Block], input: &[Block]) -> [i32; LANES] {
        array::from_fn(|row| self.dot(&rows[row * input.len()..], input))
    }
}

#[inline(always)]
fn apply(group: &mut [Block; GROUP], row: &[Block; GROUP], operation: impl Fn(i16, i16) -> i16) {
    for (sums, weights) in group.iter_mut().zip(row) {
        sums.0 = array::from_fn(|lane| operation(sums.0[lane], weights.0[lane]));
    }
}
