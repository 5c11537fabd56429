use std::array;

use super::{Arithmetic, Block, GROUP, Group, LANES, ONE, Task};

#[derive(Clone, Copy)]
struct Portable;

#[inline(never)]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run(Portable)
}

impl Arithmetic for Portable {
    type Sums = Group;

    #[inline(always)]
    fn load(self, group: &Group) -> Group {
        *group
    }

    #[inline(always)]
    fn store(self, sums: Group) -> Group {
        sums
    }

    #[inline(always)]
    fn add(self, sums: Group, row: &Group) -> Group {
        apply(sums, row, i16::wrapping_add)
    }

    #[inline(always)]
    fn subtract(self, sums: Group, row: &Group) -> Group {
        apply(sums, row, i16::wrapping_sub)
    }

    #[inline(always)]
    fn multiply_halves(self, sums: Group) -> [Block; GROUP / 2] {
        array::from_fn(|block| {
            let factors = [sums[block], sums[GROUP / 2 + block]];
            Block(array::from_fn(|lane| {
                let [a, b] = factors.map(|sum| i32::from(sum.0[lane].clamp(0, ONE)));
                ((a * b + (1 << 9)) >> 10) as i16
            }))
        })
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
fn apply(mut group: Group, row: &Group, operation: impl Fn(i16, i16) -> i16) -> Group {
    for (sums, weights) in group.iter_mut().zip(row) {
        sums.0 = array::from_fn(|lane| operation(sums.0[lane], weights.0[lane]));
    }
    group
}
