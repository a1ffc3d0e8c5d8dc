//! Which bit of a placement each diagonal has.
//!
//! Only the diagonals that later queens can meet get one. Those that cross the rows beyond the trunk
//! fill the first bytes, so the last levels drop the other bytes.

use std::arch::x86_64::{_pdep_u64, _pext_u64};

use fearless_simd::{Avx512, kernel};

use crate::board::bits::{self, ODD};
use crate::method::checkerboard::kernel::colour::Colour;

/// A square's plane is found among 32 diagonals: in the first bytes for a left one, and in the last for a right one.
pub(super) const WINDOW_BYTES: usize = 4;
pub(super) const MOST_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Numbering {
    simd: Avx512,
    /// The diagonals that cross those rows, and the bits that they get.
    crossing: [u64; 2],
    /// The same for the others that the trunk's rows have.
    others: [u64; 2],
    /// The bytes of a placement after the trunk, and within it.
    pub(super) narrow: usize,
    pub(super) wide: usize,
}

impl Numbering {
    pub(super) fn new(simd: Avx512, colour: &Colour<'_>, trunk_rows: u32, later_rows: u32) -> Self {
        let diagonals = |rows: u32| {
            let rows = bits::members(rows).map(|row| colour.row(row, ODD));
            let squares =
                rows.flat_map(|row| (0..colour.board.size() / 2).map(move |it| row.diagonals(it)));
            squares.fold(0, |all, square| all | square)
        };
        let (crossing, all) = (diagonals(later_rows), diagonals(trunk_rows | later_rows));
        let [lefts, rights] = [crossing as u32, (crossing >> 32) as u32].map(bits::len);
        let narrow = (lefts + rights).div_ceil(8).max(WINDOW_BYTES);
        let places = u64::from(bits::lowest(lefts))
            | u64::from(bits::lowest(rights)) << (8 * narrow - rights);
        let wide = (all.count_ones() as usize).div_ceil(8).max(narrow);
        Self { simd, crossing: [crossing, places], others: [all ^ crossing, !places], narrow, wide }
    }

    /// The placement that takes these `diagonals`, as the search numbers them.
    #[inline(always)]
    pub(super) fn placement(&self, diagonals: u64) -> u64 {
        move_bits(self.simd, diagonals, self.crossing)
            | move_bits(self.simd, diagonals, self.others)
    }

    /// The bits of a square's left and right diagonal.
    pub(super) fn square(&self, colour: &Colour<'_>, row: usize, column: usize) -> [usize; 2] {
        let (left, right) = colour.row(row, ODD).diagonal_bits(column);
        [left, right].map(|bit| self.placement(1 << bit).trailing_zeros() as usize)
    }
}

kernel!(
    /// The bits of `word` that the first mask has go to the places of the second.
    #[inline]
    fn move_bits(_simd: Avx512, word: u64, masks: [u64; 2]) -> u64 {
        _pdep_u64(_pext_u64(word, masks[0]), masks[1])
    }
);
