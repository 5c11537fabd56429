use std::ops::{Deref, DerefMut};

use super::{Block, LANES};

/// Blocks that start on a pair of cache lines, so that no load of a register straddles two lines
/// and a group of weights touches no third.
#[derive(Debug)]
pub(crate) struct Aligned {
    padded: Vec<Block>,
    start: usize,
}

impl Aligned {
    const BYTES: usize = 128;

    pub(crate) fn new(blocks: impl ExactSizeIterator<Item = Block>) -> Self {
        let mut padded =
            Vec::<Block>::with_capacity(blocks.len() + Self::BYTES / size_of::<Block>());
        let start = padded.as_ptr().align_offset(Self::BYTES);
        padded.resize(start, Block::default());
        padded.extend(blocks);
        Self { padded, start }
    }

    pub(crate) fn zeros(lanes: usize) -> Self {
        Self::new(std::iter::repeat_n(Block::default(), lanes / LANES))
    }
}

impl Clone for Aligned {
    fn clone(&self) -> Self {
        Self::new(self.iter().copied())
    }
}

impl Deref for Aligned {
    type Target = [Block];

    #[inline(always)]
    fn deref(&self) -> &[Block] {
        &self.padded[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Block] {
        &mut self.padded[self.start..]
    }
}
