//! Filling the rest of a device's memory for a stress test, and checking that it keeps its patterns.

use super::failure::Failure;
use super::kernels::Kernel;
use super::opencl::{Argument, Buffer, Queue, value};
use crate::search::CancelToken;

/// One launch takes one block, and must end before a display's watchdog fires.
const BLOCK_BYTES: u64 = 64 << 20;

pub(super) struct Ballast {
    blocks: Vec<Buffer>,
    words_per_block: u32,
    round: u32,
    queue: Queue,
}

impl Ballast {
    /// Takes these `bytes`, or as many as other programs leave, in buffers of at most the `largest`.
    pub(super) fn new(
        queue: Queue,
        bytes: u64,
        largest: u64,
        stop: &CancelToken,
    ) -> Result<Self, Failure> {
        let block_bytes = BLOCK_BYTES.min(largest);
        let words_per_block = (block_bytes / size_of::<u32>() as u64) as u32;
        let mut ballast = Self { blocks: Vec::new(), words_per_block, round: 0, queue };
        while ballast.bytes() + block_bytes <= bytes {
            match ballast.add_block(stop) {
                Err(failure) if failure.may_be_lack_of_memory() => {
                    // The counts' tables have yet to grow.
                    ballast.blocks.truncate(ballast.blocks.len().saturating_sub(3));
                    ballast.queue.forget_flight();
                    break;
                }
                added => added?,
            }
        }
        Ok(ballast)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.blocks.len() as u64 * u64::from(self.words_per_block) * size_of::<u32>() as u64
    }

    fn add_block(&mut self, stop: &CancelToken) -> Result<(), Failure> {
        let mut block = Buffer::default();
        self.queue.claim(&mut block, self.words_per_block as usize * size_of::<u32>())?;
        self.blocks.push(block);
        self.scrub(self.blocks.len() - 1, stop).map(drop)
    }

    /// Gives the number of blocks that had a wrong word. It is of no use after an error.
    pub(super) fn check(&mut self, stop: &CancelToken) -> Result<u64, Failure> {
        self.round += 1;
        (0..self.blocks.len()).map(|block| self.scrub(block, stop).map(u64::from)).sum()
    }

    #[cfg(test)]
    pub(super) fn spoil(&mut self, word: usize) {
        self.queue.zero(&mut self.blocks[1], word, 1).unwrap();
    }

    /// Whether the block had a wrong word.
    fn scrub(&mut self, block: usize, stop: &CancelToken) -> Result<bool, Failure> {
        self.queue.launch(
            Kernel::Scrub,
            self.queue.groups_in_flight,
            &[
                Argument::Buffer(&self.blocks[block]),
                value(&self.words_per_block),
                value(&(block as u32)),
                value(&self.round),
            ],
        )?;
        Ok(self.queue.finish(stop)?.outcomes[0].cursor != 0)
    }
}
