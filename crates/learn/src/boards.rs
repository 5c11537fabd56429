//! Positions in the compact form that a device is sent. Each family expands it there.

use burn::tensor::{Device, Int, Tensor, TensorData};
use lasca_net::features::{self, CAPACITY, Feature, Patterns};

/// The row, just past the table of features, that fills out a position's list.
pub(crate) const NO_ROW: usize = features::COUNT;
/// Lists are cut to a multiple of this, so that the device sees only a few shapes.
const LENGTH_STEP: usize = 16;
/// Smaller batches are padded to this, which spares the tuning of sizes that would leave a GPU mostly idle.
const SMALLEST_PADDED: usize = 256;

/// The active rows of some positions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Boards {
    /// [`CAPACITY`] words a position, each with a row of the plain view and one of the mirrored.
    features: Vec<i32>,
    /// The plain view's rows of the pattern table, if the network has one.
    patterns: Vec<i32>,
    longest: usize,
}

fn word([plain, mirrored]: [usize; 2]) -> i32 {
    (plain | mirrored << 16) as i32
}

impl Boards {
    pub(crate) fn push(&mut self, features: &[Feature], patterns: Option<&Patterns>) {
        let end = self.features.len() + CAPACITY;
        self.features.extend(features.iter().map(|feature| word(feature.rows())));
        self.features.resize(end, word([NO_ROW; 2]));
        self.patterns.extend(patterns.into_iter().flat_map(Patterns::rows).map(|it| it[0] as i32));
        self.longest = self.longest.max(features.len());
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.features.extend(&other.features);
        self.patterns.extend(&other.patterns);
        self.longest = self.longest.max(other.longest);
    }

    pub(crate) fn len(&self) -> usize {
        self.features.len() / CAPACITY
    }

    /// Adds empty boards, up to a power of two or three quarters of one. A GPU tunes its kernels
    /// anew for each size.
    pub(crate) fn pad(&mut self) {
        let count = self.len().max(SMALLEST_PADDED);
        let count = count.next_multiple_of(count.next_power_of_two() / 4);
        self.features.resize(count * CAPACITY, word([NO_ROW; 2]));
        if !self.patterns.is_empty() {
            self.patterns.resize(count * Patterns::ACTIVE, 0);
        }
    }

    /// Each position's rows of the table of features, in the plain view and in the mirrored one.
    pub(crate) fn feature_rows(&self, device: &Device) -> [Tensor<2, Int>; 2] {
        let words = send(&self.features, CAPACITY, device);
        let words = words.narrow(1, 0, self.longest.next_multiple_of(LENGTH_STEP));
        [words.clone().bitwise_and_scalar(0xffff), words.bitwise_right_shift_scalar(16)]
    }

    /// The same for the pattern table.
    pub(crate) fn pattern_rows(&self, device: &Device) -> [Tensor<2, Int>; 2] {
        let plain = send(&self.patterns, Patterns::ACTIVE, device);
        [plain.clone(), plain.bitwise_xor_scalar(1)]
    }
}

fn send(words: &[i32], width: usize, device: &Device) -> Tensor<2, Int> {
    Tensor::from_data(TensorData::new(words.to_vec(), [words.len() / width, width]), device)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn padding_leaves_few_sizes_and_adds_at_most_a_half_to_a_large_batch() {
        let mut sizes = BTreeSet::new();
        for count in (1..=4096).step_by(13) {
            let mut boards = Boards { features: vec![0; count * CAPACITY], ..Boards::default() };
            boards.pad();
            assert!((count..=(count * 3 / 2).max(256)).contains(&boards.len()));
            sizes.insert(boards.len());
        }
        assert_eq!(sizes.len(), 9);
    }
}
