use std::array;

use super::{Arithmetic, Block, LANES, ONE, Task, Update};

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
        let (width, half) = (sums.len(), activations.len());
        let apply =
            |pair: &mut [Block; 2], at: usize, rows: &[u16], operation: fn(i16, i16) -> i16| {
                for &row in rows {
                    let row = &table[usize::from(row) * width..][..width];
                    for (sum, weights) in pair.iter_mut().zip([row[at], row[half + at]]) {
                        sum.0 = array::from_fn(|lane| operation(sum.0[lane], weights.0[lane]));
                    }
                }
            };
        for (at, activation) in activations.iter_mut().enumerate() {
            let mut pair =
                if update.is_fresh { [Block::default(); 2] } else { [sums[at], sums[half + at]] };
            apply(&mut pair, at, update.removed, i16::wrapping_sub);
            apply(&mut pair, at, update.added, i16::wrapping_add);
            [sums[at], sums[half + at]] = pair;
            apply(&mut pair, at, update.passing, i16::wrapping_add);
            activation.0 = array::from_fn(|lane| {
                let [a, b] = pair.map(|sum| i32::from(sum.0[lane].clamp(0, ONE)));
                ((a * b + (1 << 9)) >> 10) as i16
            });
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
