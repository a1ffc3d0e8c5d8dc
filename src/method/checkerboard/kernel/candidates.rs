//! The tails that await a head: all that a family has, sifted by each queen of the head.

use fearless_simd::prelude::*;

use super::colour::Colour;
use super::queens::Queens;
use super::tail::{self, SQUARES_AT, Tail};
use crate::board::bits::{self, ODD};

/// Entries after the last candidate: up to a whole vector, and one more for its spill. They
/// take every diagonal, so that any queen sifts them out, and no column, so they have no line.
const PADDING: usize = 16;

const MEMBER_AT: u32 = 16;

/// Tails with one stem are neighbours.
#[derive(Default)]
pub(super) struct Candidates {
    diagonals: Vec<u64>,
    /// From the lowest bit: 16 for the columns, 16 for the member, and a [`Tail`]'s squares.
    details: Vec<u64>,
    len: usize,
}

impl Candidates {
    /// Every tail that a member of the family has on `tail_rows`.
    pub(super) fn all(colour: &Colour<'_>, tail_rows: u32) -> Self {
        let (mut all, width) = (Vec::new(), colour.board.size() / 2);
        for (member, rows) in (0..).zip(&colour.family) {
            let mut tails: Vec<(Queens, u64)> = vec![(Queens::default(), member << MEMBER_AT)];
            for (place, row) in bits::members(rows & tail_rows).enumerate() {
                let queens_after = bits::len(rows & tail_rows) - 1 - place;
                let first_square = bits::len(tail_rows & bits::lowest(row)) * width;
                let row = colour.row(row, ODD);
                for (tail, details) in std::mem::take(&mut tails) {
                    for (column, queen) in tail.joiners(row) {
                        let square = tail::with_square(first_square + column, queens_after);
                        tails.push((tail.with(queen), details | 1 << column | square));
                    }
                }
            }
            all.append(&mut tails);
        }
        let (diagonals, details) = all
            .iter()
            .map(|&(tail, details)| (tail.diagonals, details))
            .chain([(u64::MAX, 0); PADDING])
            .unzip();
        Self { diagonals, details, len: all.len() }
    }

    /// Keeps those of `parent` that `queens` do not attack.
    #[inline(always)]
    pub(super) fn sift<S: Simd>(&mut self, simd: S, parent: &Self, queens: Queens) {
        let width = S::u64s::LEN;
        self.diagonals.resize(parent.diagonals.len(), 0);
        self.details.resize(parent.details.len(), 0);
        let (to_diagonals, to_details, mut len) = (&mut *self.diagonals, &mut *self.details, 0);
        let vectors = parent.diagonals.chunks_exact(width).zip(parent.details.chunks_exact(width));
        for (diagonals, details) in vectors.take(parent.len.div_ceil(width)) {
            let (diagonals, details) =
                (S::u64s::from_slice(simd, diagonals), S::u64s::from_slice(simd, details));
            let kept =
                ((diagonals & queens.diagonals) | (details & u64::from(queens.columns))).simd_eq(0);
            diagonals.compress(kept).store_slice(&mut to_diagonals[len..len + width]);
            details.compress(kept).store_slice(&mut to_details[len..len + width]);
            len += kept.to_bitmask().count_ones() as usize;
        }
        // With no queen at all, padding passes too.
        self.len = len.min(parent.len);
        to_diagonals[self.len..][..width].fill(u64::MAX);
        to_details[self.len..][..width].fill(0);
    }

    /// Writes those that have a line in the table, with `head`, to the start of `tails`, and
    /// returns their number. More than a vector of other entries follows them.
    #[inline(always)]
    pub(super) fn complete<S: Simd>(
        &self,
        simd: S,
        colour: &Colour<'_>,
        head: Queens,
        tails: &mut Vec<Tail>,
    ) -> usize {
        tails.resize(self.details.len(), 0);
        let (tails, mut len, width) = (&mut **tails, 0, S::u64s::LEN);
        let members = colour.family.len() as u32;
        for details in self.details.chunks_exact(width).take(self.len.div_ceil(width)) {
            let sets = S::u64s::from_fn(
                simd,
                #[inline(always)]
                |lane| colour.index.number(head.columns | u32::from(details[lane] as u16)) as u64,
            );
            let details = S::u64s::from_slice(simd, details);
            // This is `Colour::line`, with the 32-bit product that every level has.
            let first_lines: S::u64s = (sets.bitcast::<S::u32s>() * members).bitcast();
            let lines = first_lines + (details >> MEMBER_AT & 0xffff);
            let has_line = !sets.simd_eq(colour.index.len as u64);
            let found = details & !0 << SQUARES_AT | lines << S::u8s::LEN.ilog2();
            found.compress(has_line).store_slice(&mut tails[len..len + width]);
            len += has_line.to_bitmask().count_ones() as usize;
        }
        len
    }
}
