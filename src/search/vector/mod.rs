//! The three-mask search, a vector of states at a time.
//!
//! A depth-first search mispredicts a branch at almost every node. Here each row has a
//! small buffer of states instead. A pass over a buffer has every lane place its lowest
//! untried square; children with an open square are compressed onto the next row's
//! buffer, and parents with squares left are compressed back in place. The search goes
//! down when the next buffer holds a batch, and up when its own runs low.

mod buffer;
mod starts;
mod state;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;

use self::buffer::Buffer;
pub(crate) use self::starts::Starts;
use self::state::BATCH;
pub(crate) use self::state::{Descent, Leaves, Masks};
use super::{CancelToken, Stopped};

/// A buffer with fewer states than this is refilled rather than run on short passes.
const LOW_WATER: usize = BATCH / 2;

/// The buffers of a search, kept between searches to save allocating them.
#[derive(Default)]
pub(crate) struct Search {
    buffers: Vec<Buffer>,
}

impl Search {
    /// Puts a queen on each of `rows` in every way, below each start, and hands on the leaves.
    #[inline(always)]
    pub(crate) fn run<S: Simd, D: Descent>(
        &mut self,
        simd: S,
        rows: &[D],
        starts: &Starts,
        leaves: &mut impl Leaves,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        if self.buffers.len() < rows.len() {
            self.buffers.resize_with(rows.len(), Buffer::default);
        }
        let buffers = &mut self.buffers[..rows.len()];
        for buffer in buffers.iter_mut() {
            buffer.len = 0;
        }
        let Some(&first_row) = rows.first() else {
            starts.read(
                simd,
                0,
                #[inline(always)]
                |masks, tags, live| {
                    leaves.take::<S>(masks, tags, live);
                    true
                },
            );
            return leaves.end_batch(simd);
        };

        // Rows above `top` are exhausted, so `top` itself cannot wait for a refill.
        let (mut top, mut depth, mut read) = (0, 0, 0);
        while top < rows.len() {
            cancel.check()?;
            if depth == 0 && buffers[0].len < BATCH {
                let (mut len, first) = (buffers[0].len, &mut buffers[0]);
                read = starts.read(
                    simd,
                    read,
                    #[inline(always)]
                    |masks, tags, _| {
                        len = first.keep::<S, D>(len, masks, first_row.open::<S>(masks) | tags);
                        len < BATCH
                    },
                );
                first.len = len;
            }
            let (row, (upper, lower)) = (rows[depth], buffers.split_at_mut(depth + 1));
            let buffer = &mut upper[depth];
            if depth > top && buffer.len < LOW_WATER {
                depth -= 1;
            } else if buffer.len == 0 {
                top += 1;
                depth = top;
            } else if let Some(next) = lower.first_mut() {
                if next.len >= BATCH {
                    depth += 1;
                    continue;
                }
                let (next_row, mut len) = (rows[depth + 1], next.len);
                buffer.pass(
                    simd,
                    row,
                    #[inline(always)]
                    |masks, tags, _| {
                        len = next.keep::<S, D>(len, masks, next_row.open::<S>(masks) | tags)
                    },
                );
                next.len = len;
            } else {
                buffer.pass(
                    simd,
                    row,
                    #[inline(always)]
                    |masks, tags, live| leaves.take::<S>(masks, tags, live),
                );
                leaves.end_batch(simd)?;
            }
        }
        Ok(())
    }
}
