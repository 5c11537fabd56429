use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Arithmetic, Block, GROUP, Group, LANES, ONE, Task};

/// Proof that the processor has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2 {
    /// Whether it also has AVX-512 as Ice Lake and Zen 4 have it, which the compiler then uses for
    /// plain loops. Earlier processors lower their clock for it. They lack VBMI2, so they do not pass.
    has_avx512: bool,
}

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        let has_avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2");
        has_all.then_some(Self { has_avx512 })
    }

    pub(super) fn name(self) -> &'static str {
        if self.has_avx512 { "avx512" } else { "avx2" }
    }

    /// The same processor, with AVX-512 left unused.
    pub(super) fn narrowed(self) -> Self {
        Self { has_avx512: false }
    }

    #[inline]
    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<T: Task>(avx2: Avx2, task: T) -> T::Output {
            task.run(avx2)
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,bmi1,bmi2,popcnt")]
        fn widened<T: Task>(avx2: Avx2, task: T) -> T::Output {
            task.run(avx2)
        }
        // SAFETY: `self` exists only where `detect` found these features.
        unsafe { if self.has_avx512 { widened(self, task) } else { enabled(self, task) } }
    }
}

impl Arithmetic for Avx2 {
    type Sums = [__m256i; GROUP];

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
    fn add(self, mut sums: Self::Sums, row: &Group) -> Self::Sums {
        for (sum, &weights) in sums.iter_mut().zip(row) {
            // SAFETY: `self` proves AVX2.
            *sum = unsafe { _mm256_add_epi16(*sum, load(weights)) };
        }
        sums
    }

    #[inline(always)]
    fn subtract(self, mut sums: Self::Sums, row: &Group) -> Self::Sums {
        for (sum, &weights) in sums.iter_mut().zip(row) {
            // SAFETY: `self` proves AVX2.
            *sum = unsafe { _mm256_sub_epi16(*sum, load(weights)) };
        }
        sums
    }

    #[inline(always)]
    fn multiply_halves(self, [a, b, c, d]: Self::Sums) -> [Block; GROUP / 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { [clip_and_multiply(a, c), clip_and_multiply(b, d)] }
    }

    #[inline(always)]
    fn dot(self, a: &[Block], b: &[Block]) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe { dot(a, b) }
    }

    #[inline(always)]
    fn dots(self, rows: &[Block], input: &[Block]) -> [i32; LANES] {
        // SAFETY: `self` proves AVX2, and two registers are 16 integers whatever their bits.
        unsafe {
            transmute(match input.len() {
                4 => sixteen_dots::<4>(rows, input),
                8 => sixteen_dots::<8>(rows, input),
                _ => sixteen_dots::<0>(rows, input),
            })
        }
    }
}

#[inline(always)]
fn load(block: Block) -> __m256i {
    // SAFETY: both types are 32 bytes in which any bits are valid.
    unsafe { transmute(block) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn clip_and_multiply(a: __m256i, b: __m256i) -> Block {
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ONE));
    let a = _mm256_min_epi16(_mm256_max_epi16(a, zero), one);
    let b = _mm256_min_epi16(_mm256_max_epi16(b, zero), one);
    // `mulhrs` rounds and drops 15 bits, which leaves the product less 10 bits.
    // SAFETY: as for `load`.
    unsafe { transmute(_mm256_mulhrs_epi16(_mm256_slli_epi16::<5>(a), b)) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn dot(a: &[Block], b: &[Block]) -> i32 {
    let mut sums = _mm256_setzero_si256();
    let mut add = |a: &[Block], b: &[Block]| {
        for (&a, &b) in a.iter().zip(b) {
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(load(a), load(b)));
        }
    };
    // Spelling out the usual lengths lets each be unrolled.
    match b.len() {
        1 => add(&a[..1], b),
        4 => add(&a[..4], b),
        8 => add(&a[..8], b),
        _ => add(a, b),
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
    let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
}

/// `KNOWN` is the length of the input, which lets the loops be unrolled, or 0.
#[inline]
#[target_feature(enable = "avx2")]
fn sixteen_dots<const KNOWN: usize>(rows: &[Block], input: &[Block]) -> [__m256i; 2] {
    let length = if KNOWN == 0 { input.len() } else { KNOWN };
    let (input, mut totals) = (&input[..length], [_mm256_setzero_si256(); 2]);
    for (half, total) in totals.iter_mut().enumerate() {
        let mut sums = [_mm256_setzero_si256(); 8];
        for (row, sum) in sums.iter_mut().enumerate() {
            for (&input, &weights) in
                input.iter().zip(&rows[..LANES * length][(8 * half + row) * length..])
            {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(load(input), load(weights)));
            }
        }
        *total = add_across(sums);
    }
    totals
}

/// The total of each register's lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn add_across(sums: [__m256i; 8]) -> __m256i {
    // Each half of `low` has part of rows 0 to 3, and each half of `high` part of rows 4 to 7.
    let low =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
    let high =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[4], sums[5]), _mm256_hadd_epi32(sums[6], sums[7]));
    _mm256_add_epi32(
        _mm256_permute2x128_si256::<0x20>(low, high),
        _mm256_permute2x128_si256::<0x31>(low, high),
    )
}
