//! The arithmetic of inference, once for each instruction set. It is all in wrapping integers, so
//! every kernel gives exactly the same answers.

mod aligned;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;
#[cfg(target_feature = "simd128")]
#[allow(unsafe_code)]
mod simd128;

use crate::Shape;
pub(crate) use aligned::Aligned;

pub(crate) const LANES: usize = 16;
/// What 1.0 is in a sparse first layer's weights and sums.
pub(crate) const ONE: i16 = 512;
/// The blocks in a group of sums, which are worked on together, in registers.
pub(crate) const GROUP: usize = Shape::GROUP / LANES;

/// One AVX2 register of weights or activations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Block(pub [i16; LANES]);

/// A group of a row's weights, or of a view's sums.
pub(crate) type Group = [Block; GROUP];

pub(crate) trait Arithmetic: Copy {
    /// A group in registers.
    type Sums: Copy;

    fn load(self, group: &Group) -> Self::Sums;

    fn store(self, sums: Self::Sums) -> Group;

    fn add(self, sums: Self::Sums, row: &Group) -> Self::Sums;

    fn subtract(self, sums: Self::Sums, row: &Group) -> Self::Sums;

    /// Clips the sums to between 0 and [`ONE`], and multiplies their two halves into activations.
    fn multiply_halves(self, sums: Self::Sums) -> [Block; GROUP / 2];

    fn dot(self, a: &[Block], b: &[Block]) -> i32;

    /// The dot products of `input` with 16 consecutive rows.
    fn dots(self, rows: &[Block], input: &[Block]) -> [i32; LANES];
}

/// Work that can be done with any arithmetic. Its `run` must be `#[inline(always)]`, so that all of
/// it is compiled for the instruction set in use.
pub(crate) trait Task {
    type Output;

    fn run(self, arithmetic: impl Arithmetic) -> Self::Output;
}

/// A task that leaves the use of the instruction set to the compiler.
struct Plain<F>(F);

impl<T, F: FnOnce() -> T> Task for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run(self, _: impl Arithmetic) -> T {
        self.0()
    }
}

/// An instruction set for inference that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Choice);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_feature = "simd128")]
    Simd128,
    Portable,
}

impl Kernel {
    /// The fastest kernel for this processor.
    pub fn detect() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// Plain loops, which the compiler vectorises for what every such processor has.
    pub(crate) const PORTABLE: Self = Self(Choice::Portable);

    /// Every kernel that this processor can run, fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let choices = [
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(|it| Choice::Avx2(it.narrowed())),
            #[cfg(target_feature = "simd128")]
            Some(Choice::Simd128),
            Some(Choice::Portable),
        ];
        choices.into_iter().flatten().map(Self)
    }

    /// Whether it works on one number at a time, which is several times slower.
    pub fn is_scalar(self) -> bool {
        self.name() == "scalar"
    }

    /// `avx512`, `avx2` or `simd128`, or for the portable kernel what it was compiled to: `sse2`, `neon` or `scalar`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(avx2) => avx2.name(),
            #[cfg(target_feature = "simd128")]
            Choice::Simd128 => "simd128",
            Choice::Portable if cfg!(target_feature = "sse2") => "sse2",
            Choice::Portable if cfg!(target_feature = "neon") => "neon",
            Choice::Portable => "scalar",
        }
    }

    /// Runs plain loops compiled for this instruction set. That holds only for what is inlined, so
    /// mark `work` and all that it calls `#[inline(always)]`. Its results are the same on any kernel.
    #[inline]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        self.run(Plain(work))
    }

    #[inline]
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(avx2) => avx2.run(task),
            #[cfg(target_feature = "simd128")]
            Choice::Simd128 => task.run(simd128::Simd128),
            Choice::Portable => portable::run(task),
        }
    }
}
