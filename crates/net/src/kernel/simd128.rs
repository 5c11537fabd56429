//! WebAssembly's vectors, two of which hold a block.

use std::arch::wasm32::*;
use std::array;
use std::mem::transmute;

use super::{Arithmetic, Block, GROUP, Group, LANES, ONE};

#[derive(Clone, Copy)]
pub(super) struct Simd128;

impl Arithmetic for Simd128 {
    type Sums = [v128; 2 * GROUP];

    #[inline(always)]
    fn load(self, group: &Group) -> Self::Sums {
        // SAFETY: both types are 128 bytes in which any bits are valid.
        unsafe { transmute(*group) }
    }

    #[inline(always)]
    fn store(self, sums: Self::Sums) -> Group {
        // SAFETY: as for `load`.
        unsafe { transmute(sums) }
    }

    #[inline(always)]
    fn add(self, sums: Self::Sums, row: &Group) -> Self::Sums {
        let row = self.load(row);
        array::from_fn(|index| i16x8_add(sums[index], row[index]))
    }

    #[inline(always)]
    fn subtract(self, sums: Self::Sums, row: &Group) -> Self::Sums {
        let row = self.load(row);
        array::from_fn(|index| i16x8_sub(sums[index], row[index]))
    }

    #[inline(always)]
    fn multiply_halves(self, sums: Self::Sums) -> [Block; GROUP / 2] {
        let clip = |sum: v128| i16x8_min(i16x8_max(sum, i16x8_splat(0)), i16x8_splat(ONE));
        // `q15mulr` rounds and drops 15 bits, which leaves the product less 10 bits.
        let products: [v128; GROUP] = array::from_fn(|index| {
            i16x8_q15mulr_sat(i16x8_shl(clip(sums[index]), 5), clip(sums[GROUP + index]))
        });
        // SAFETY: both types are 64 bytes in which any bits are valid.
        unsafe { transmute(products) }
    }

    #[inline(always)]
    fn dot(self, a: &[Block], b: &[Block]) -> i32 {
        lanes(partial_dot(a, b)).into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn dots(self, rows: &[Block], input: &[Block]) -> [i32; LANES] {
        // Spelling out the usual lengths lets each be unrolled.
        match input.len() {
            4 => sixteen_dots(rows, &input[..4]),
            8 => sixteen_dots(rows, &input[..8]),
            _ => sixteen_dots(rows, input),
        }
    }
}

#[inline(always)]
fn halves(block: Block) -> [v128; 2] {
    // SAFETY: both types are 32 bytes in which any bits are valid.
    unsafe { transmute(block) }
}

#[inline(always)]
fn lanes(sums: v128) -> [i32; 4] {
    // SAFETY: both types are 16 bytes in which any bits are valid.
    unsafe { transmute(sums) }
}

/// Four numbers whose total is the dot product.
#[inline(always)]
fn partial_dot(a: &[Block], b: &[Block]) -> v128 {
    let mut sums = i32x4_splat(0);
    for (&a, &b) in a.iter().zip(b) {
        let ([a_low, a_high], [b_low, b_high]) = (halves(a), halves(b));
        sums = i32x4_add(
            sums,
            i32x4_add(i32x4_dot_i16x8(a_low, b_low), i32x4_dot_i16x8(a_high, b_high)),
        );
    }
    sums
}

#[inline(always)]
fn sixteen_dots(rows: &[Block], input: &[Block]) -> [i32; LANES] {
    let (rows, mut totals) = (&rows[..LANES * input.len()], [0; LANES]);
    let add_pairs = |a: v128, b: v128| {
        i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b))
    };
    for (four_rows, totals) in rows.chunks_exact(4 * input.len()).zip(totals.as_chunks_mut::<4>().0)
    {
        let row =
            |index: usize| partial_dot(&four_rows[index * input.len()..][..input.len()], input);
        *totals = lanes(add_pairs(add_pairs(row(0), row(1)), add_pairs(row(2), row(3))));
    }
    totals
}
