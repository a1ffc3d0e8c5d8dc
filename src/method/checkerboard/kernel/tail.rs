//! The last queens of a placement in the odd columns, packed for the hot loop.
//!
//! A *tail* is a *stem* of two or three queens, and one more, its *tip*. Squares are numbered
//! along the rows that the tails have.

use super::super::layout::{FAMILY_ROWS, LARGEST_FAMILY};
use super::MAX_LANES;

/// The fewest and the most queens in a tail.
pub(super) const SHORTEST_TAIL: usize = FAMILY_ROWS;
pub(super) const LONGEST_TAIL: usize = 4;

/// How many tips ahead an entry is fetched: enough to hide a miss in the L2 cache.
pub(super) const LOOKAHEAD: usize = 28;

/// Its tips follow those of the stem before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stem {
    /// A short stem ignores the last.
    pub(super) squares: [u8; LONGEST_TAIL - 1],
    pub(super) tips: u8,
}

/// From the lowest bit: 24 for the first cell of the placement's entry, and 8 for the square.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tip(u32);

const CELL_BITS: u32 = 24;

impl Tip {
    #[inline(always)]
    pub(super) fn new(cell: usize, square: usize) -> Self {
        assert!(cell < 1 << CELL_BITS && square <= usize::from(u8::MAX));
        Self((square << CELL_BITS | cell) as u32)
    }

    #[inline(always)]
    pub(super) fn cell(self) -> usize {
        (self.0 & ((1 << CELL_BITS) - 1)) as usize
    }

    #[inline(always)]
    pub(super) fn square(self) -> u8 {
        (self.0 >> CELL_BITS) as u8
    }
}

// The largest table: n = 32 has 12,870 sets of odd columns.
const _: () = assert!(LARGEST_FAMILY * 12_871 * MAX_LANES < 1 << CELL_BITS);
