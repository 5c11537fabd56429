use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::Avx2;
use super::{Arithmetic, Block, GROUP, Group, LANES, ONE, Task};

/// Proof that the processor has AVX-512 as Ice Lake and Zen 4 have it, and AVX2 too.
///
/// Earlier processors with AVX-512 lower their clock for it. They lack VBMI2, so they do not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| has_all).map(Self)
    }

    #[inline]
    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,bmi1,bmi2,popcnt")]
        fn enabled<T: Task>(avx512: Avx512, task: T) -> T::Output {
            task.run(avx512)
        }
        // SAFETY: `self` exists only where `detect` found these features.
        unsafe { enabled(self, task) }
    }
}

impl Arithmetic for Avx512 {
    type Sums = [__m512i; 2];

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
    fn add(self, [a, b]: Self::Sums, row: &Group) -> Self::Sums {
        let row = self.load(row);
        // SAFETY: `self` proves AVX-512.
        unsafe { [_mm512_add_epi16(a, row[0]), _mm512_add_epi16(b, row[1])] }
    }

    #[inline(always)]
    fn subtract(self, [a, b]: Self::Sums, row: &Group) -> Self::Sums {
        let row = self.load(row);
        // SAFETY: `self` proves AVX-512.
        unsafe { [_mm512_sub_epi16(a, row[0]), _mm512_sub_epi16(b, row[1])] }
    }

    #[inline(always)]
    fn multiply_halves(self, [a, b]: Self::Sums) -> [Block; GROUP / 2] {
        // SAFETY: `self` proves AVX-512, and a register is two blocks whatever its bits.
        unsafe {
            let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ONE));
            let a = _mm512_min_epi16(_mm512_max_epi16(a, zero), one);
            let b = _mm512_min_epi16(_mm512_max_epi16(b, zero), one);
            // `mulhrs` rounds and drops 15 bits, which leaves the product less 10 bits.
            transmute(_mm512_mulhrs_epi16(_mm512_slli_epi16::<5>(a), b))
        }
    }

    #[inline(always)]
    fn dot(self, a: &[Block], b: &[Block]) -> i32 {
        self.0.dot(a, b)
    }

    #[inline(always)]
    fn dots(self, rows: &[Block], input: &[Block]) -> [i32; LANES] {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            match input.len() {
                4 => sixteen_dots::<2>(rows, input),
                8 => sixteen_dots::<4>(rows, input),
                _ => self.0.dots(rows, input),
            }
        }
    }
}

/// The input and each row fill so many `REGISTERS`.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn sixteen_dots<const REGISTERS: usize>(rows: &[Block], input: &[Block]) -> [i32; LANES] {
    // SAFETY: both types are 64 bytes in which any bits are valid.
    let load = |blocks: [Block; 2]| unsafe { transmute::<[Block; 2], __m512i>(blocks) };
    let (rows, input) =
        (&rows.as_chunks().0[..LANES * REGISTERS], &input.as_chunks().0[..REGISTERS]);
    let mut sums = [_mm512_setzero_si512(); LANES];
    for (row, sum) in sums.iter_mut().enumerate() {
        for (at, &input) in input.iter().enumerate() {
            let products = _mm512_madd_epi16(load(input), load(rows[row * REGISTERS + at]));
            *sum = _mm512_add_epi32(*sum, products);
        }
    }
    // Each round halves the registers, by interleaving two and adding their halves together.
    for at in 0..8 {
        let (a, b) = (sums[2 * at], sums[2 * at + 1]);
        sums[at] = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
    }
    for at in 0..4 {
        let (a, b) = (sums[2 * at], sums[2 * at + 1]);
        sums[at] = _mm512_add_epi32(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
    }
    let quarters = |a, b| {
        _mm512_add_epi32(_mm512_shuffle_i32x4::<0x88>(a, b), _mm512_shuffle_i32x4::<0xdd>(a, b))
    };
    // SAFETY: a register is 16 integers whatever its bits.
    unsafe { transmute(quarters(quarters(sums[0], sums[1]), quarters(sums[2], sums[3]))) }
}
