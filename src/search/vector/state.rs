//! A state of the search, and what a caller does with states.

use fearless_simd::prelude::*;

use crate::search::Stopped;

/// States in one pass. More means fewer mispredicted loop exits, but leaves the L1 cache.
pub(super) const BATCH: usize = 256;
/// The 32-bit lanes of the widest vector.
pub(super) const MAX_LANES: usize = 16;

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
