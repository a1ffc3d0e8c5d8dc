//! The three-mask search, a vector of states at a time.
//!
//! A depth-first search mispredicts a branch at almost every node. Here each row has a
//! small buffer of states instead. A pass over a buffer has every lane place its lowest
//! untried square; children with an open square are compressed onto the next row's
//! buffer, and parents with squares left are compressed back in place. The search goes
//! down when the next buffer holds a batch, and up when its own runs low.

mod buffer;
mod starts;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;

use self::buffer::Buffer;
pub(crate) use self::starts::Starts;
use super::{CancelToken, Stopped};

/// States in one pass. More means fewer mispredicted loop exits, but leaves the L1 cache.
const BATCH: usize = 256;
/// A buffer with fewer states than this is refilled rather than run on short passes.
const LOW_WATER: usize = BATCH / 2;
/// The 32-bit lanes of the widest vector.
const MAX_LANES: usize = 16;

/// Free columns, and the two directions of diagonals, in a [`Descent`]'s own encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Masks<T> {
    pub(crate) columns: T,
    pub(crate) left: T,
    pub(crate) right: T,
}

/// How queens attack on the rows of one search.
///
/// A state whose masks are all zero must have no open square: such states pad a vector.
pub(crate) trait Descent: Copy {
    /// The bits that no row needs for its squares, and that carry a state's tag.
    const TAG: u32;

    /// The squares of this row that are not attacked.
    fn open<S: Simd>(self, masks: Masks<S::u32s>) -> S::u32s;

    /// The masks after a queen is put on this row.
    fn place<S: Simd>(self, masks: Masks<S::u32s>, queen: S::u32s) -> Masks<S::u32s>;
}

/// Takes the states that have a queen on every row of the search.
pub(crate) trait Leaves {
    /// Takes the first `live` lanes. The others hold padding.
    fn take<S: Simd>(&mut self, masks: Masks<S::u32s>, tags: S::u32s, live: usize);

    /// Called after each batch of leaves, outside the hot loop.
    #[inline(always)]
    fn end_batch<S: Simd>(&mut self, _simd: S) -> Result<(), Stopped> {
        Ok(())
    }
}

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
