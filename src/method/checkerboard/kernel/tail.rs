//! The last queens of a placement in the odd columns, packed for the hot loop.
//!
//! A *tail* is a *stem* of two or three queens, and one more, its *tip*. Squares are numbered
//! along the rows that the tails have.

use super::MAX_LANES;
use crate::method::checkerboard::terms::{FAMILY_ROWS, LARGEST_FAMILY};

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

const ADDRESS_BITS: u32 = 24;

impl Tip {
    #[inline(always)]
    pub(super) fn new(cell: usize, square: usize) -> Self {
        assert!(cell < 1 << ADDRESS_BITS && square <= usize::from(u8::MAX));
        Self((square << ADDRESS_BITS | cell) as u32)
    }

    #[inline(always)]
    pub(super) fn cell(self) -> usize {
        (self.0 & ((1 << ADDRESS_BITS) - 1)) as usize
    }

    #[inline(always)]
    pub(super) fn square(self) -> u8 {
        (self.0 >> ADDRESS_BITS) as u8
    }
}

/// The most members that tips can address in a table, given its number of sets of odd columns.
pub(super) const fn most_members(sets: usize) -> usize {
    (1 << ADDRESS_BITS) / ((sets + 1) * MAX_LANES)
}

// A tile's family is filled whole, and n = 32 has 12,870 sets of odd columns.
const _: () = assert!(LARGEST_FAMILY <= most_members(12_870));
