//! A clip's blocks as they lie in memory, and the few of them that a reader has expanded.

use std::ops::Range;

use super::block::BLOCK_FRAMES;
use super::compression::Compressed;
use super::peaks::Peak;

/// Slow playback compares two places in a clip, which touch five blocks at the highest sample rate.
const CACHED_BLOCKS: usize = 8;

pub(super) struct StoredBlock {
    /// The value of the smallest step.
    step: f32,
    /// The only channel, if there is no `right`.
    left: Compressed,
    right: Option<Compressed>,
}

impl StoredBlock {
    /// A short block is filled up with silence.
    pub fn new(interleaved: &[i16], channels: usize, step: f32) -> Self {
        let mut sides = [[0; BLOCK_FRAMES]; 2];
        if channels == 1 {
            sides[0][..interleaved.len()].copy_from_slice(interleaved);
        } else {
            for (frame, &[left, right]) in interleaved.as_chunks().0.iter().enumerate() {
                sides[0][frame] = left;
                sides[1][frame] = right;
            }
        }
        Self {
            step,
            left: Compressed::new(&sides[0]),
            right: (channels == 2).then(|| Compressed::new(&sides[1])),
        }
    }

    pub fn fold_to_mono(&mut self) {
        let mut block = ExpandedBlock::SILENT;
        self.expand(&mut block);
        self.left =
            Compressed::new(&std::array::from_fn(|frame| block.left[frame].midpoint(block.right[frame])));
        self.right = None;
    }

    fn expand(&self, block: &mut ExpandedBlock) {
        block.step = self.step;
        self.left.expand(&mut block.left);
        match &self.right {
            Some(right) => right.expand(&mut block.right),
            None => block.right = block.left,
        }
    }
}

/// Mono has the same samples on both sides.
pub(super) struct ExpandedBlock {
    step: f32,
    left: [i16; BLOCK_FRAMES],
    right: [i16; BLOCK_FRAMES],
}

impl ExpandedBlock {
    const SILENT: Self = Self { step: 0.0, left: [0; BLOCK_FRAMES], right: [0; BLOCK_FRAMES] };

    pub fn stereo_frame(&self, frame: usize) -> [f32; 2] {
        [f32::from(self.left[frame]) * self.step, f32::from(self.right[frame]) * self.step]
    }

    pub fn mono(&self, frames: Range<usize>) -> impl Iterator<Item = f32> {
        let sides = self.left[frames.clone()].iter().zip(&self.right[frames]);
        sides.map(|(left, &right)| f32::from(left.midpoint(right)) * self.step)
    }

    pub fn peak(&self, frames: Range<usize>) -> Peak {
        let sides = self.left[frames.clone()].iter().zip(&self.right[frames]);
        let extremes = sides.fold([0, 0], |[low, high], (&left, &right)| {
            [left.min(right).min(low), left.max(right).max(high)]
        });
        extremes.map(|sample| f32::from(sample) * self.step)
    }
}

/// The blocks that were read last, of any clips. Once it is made, it allocates nothing.
pub(crate) struct BlockCache {
    keys: [Option<BlockKey>; CACHED_BLOCKS],
    blocks: Vec<ExpandedBlock>,
    oldest: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct BlockKey {
    pub clip_id: u64,
    pub block: usize,
}

impl Default for BlockCache {
    fn default() -> Self {
        let blocks = (0..CACHED_BLOCKS).map(|_| ExpandedBlock::SILENT).collect();
        Self { keys: [None; CACHED_BLOCKS], blocks, oldest: 0 }
    }
}

impl BlockCache {
    #[inline]
    pub(super) fn expanded(&mut self, key: BlockKey, stored: &StoredBlock) -> &ExpandedBlock {
        let slot = match self.keys.iter().position(|&cached| cached == Some(key)) {
            Some(slot) => slot,
            None => self.replace_oldest(key, stored),
        };
        &self.blocks[slot]
    }

    fn replace_oldest(&mut self, key: BlockKey, stored: &StoredBlock) -> usize {
        let slot = self.oldest;
        self.oldest = (slot + 1) % CACHED_BLOCKS;
        self.keys[slot] = Some(key);
        stored.expand(&mut self.blocks[slot]);
        slot
    }
}
