use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// The generator behind every random choice. Its output is the same on every platform.
pub type Rng = rand_pcg::Pcg64Mcg;

/// A source of randomness that splits by name and number, so that what one game draws does not
/// depend on which thread plays it, or when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for the `index`th of something.
    #[must_use]
    pub fn nth(self, index: u64) -> Self {
        Self(Self(self.rng().random::<u64>() ^ index).rng().random())
    }

    /// An independent seed for a purpose.
    #[must_use]
    pub fn for_purpose(self, purpose: &str) -> Self {
        purpose.bytes().map(u64::from).fold(self, Self::nth)
    }

    /// A generator that starts from this seed.
    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}
