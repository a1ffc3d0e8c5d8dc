//! Listing a family's placements in the odd columns, as a tree of heads and their tails.
//!
//! The list does not depend on the lanes, so it is written once and run on every block.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::super::layout::FAMILY_ROWS;
use super::colour::{Colour, ColourRow};
use crate::board::bits::{self, ODD};
use crate::search::outlined;

/// The fewest and the most queens in a tail.
pub(super) const SHORTEST_TAIL: usize = FAMILY_ROWS;
pub(super) const LONGEST_TAIL: usize = 4;

/// Entries after the last candidate: up to a whole vector, and one more for its spill. They
/// take every diagonal, so that any queen sifts them out.
const PADDING: usize = 16;

/// Some queens in the odd columns.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Queens {
    pub(super) diagonals: u64,
    /// Packed.
    columns: u32,
}

impl Queens {
    fn with(self, other: Self) -> Self {
        Self { diagonals: self.diagonals | other.diagonals, columns: self.columns | other.columns }
    }

    /// Each queen that can join these on `row`, with its column.
    fn joiners(self, row: ColourRow) -> impl Iterator<Item = (usize, Self)> {
        bits::members(row.open & !self.columns & !row.attacked(self.diagonals)).map(move |column| {
            (column, Self { diagonals: row.diagonals(column), columns: 1 << column })
        })
    }

    /// Every placement on `rows`.
    pub(super) fn all(rows: &[ColourRow]) -> Vec<Self> {
        rows.iter().fold(vec![Self::default()], |so_far, &row| {
            so_far
                .into_iter()
                .flat_map(|queens| queens.joiners(row).map(move |(_, queen)| queens.with(queen)))
                .collect()
        })
    }
}

/// The last queens of a placement.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tail {
    /// The word at which each queen's plane starts.
    pub(super) planes: [u16; LONGEST_TAIL],
    /// The first cell of the placement's line.
    pub(super) cell: u32,
}

/// The tails that one head allows.
#[derive(Clone, Copy)]
pub(super) struct Tails<'a> {
    pub(super) list: &'a [Tail],
    /// In each tail.
    pub(super) queens: usize,
    /// Every row that some tail has. Square `i * width + column` is on the `i`th.
    pub(super) rows: &'a [ColourRow],
    pub(super) width: usize,
}

/// One queen of a head. The tree of heads is listed depth first, from a root with no queen.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) depth: usize,
    pub(super) diagonals: u64,
    /// Empty unless the head is whole.
    tails: Range<usize>,
}

/// Tails that await a head.
#[derive(Default)]
struct Candidates {
    diagonals: Vec<u64>,
    /// From the lowest bit: 16 for the columns, 16 for the member, and 8 for each square.
    details: Vec<u64>,
    len: usize,
}

impl Candidates {
    /// Keeps those of `parent` that `queens` do not attack.
    #[inline(always)]
    fn sift<S: Simd>(&mut self, simd: S, parent: &Self, queens: Queens) {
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
        to_diagonals[len..len + width].fill(u64::MAX);
        // With no queen at all, padding passes too.
        self.len = len.min(parent.len);
    }
}

#[derive(Default)]
pub(super) struct Script {
    tail_rows: Vec<ColourRow>,
    tail_queens: usize,
    width: usize,
    pub(super) steps: Vec<Step>,
    /// Only the first `tails_len` are current. Keeping the rest saves initialising them.
    tails: Vec<Tail>,
    tails_len: usize,
    /// All tails, then those that the head allows at each depth.
    candidates: Vec<Candidates>,
}

impl Script {
    /// The step's tails, if it completes a head.
    #[inline(always)]
    pub(super) fn tails(&self, step: &Step) -> Option<Tails<'_>> {
        let list = &self.tails[step.tails.clone()];
        (!list.is_empty()).then_some(Tails {
            list,
            queens: self.tail_queens,
            rows: &self.tail_rows,
            width: self.width,
        })
    }

    /// Lists every tail that a member of the family has beyond `head_rows`.
    pub(super) fn prepare(&mut self, colour: &Colour<'_>, head_rows: u32) {
        let tail_rows = colour.family.iter().fold(0, |all, rows| all | rows) & !head_rows;
        self.tail_rows = bits::members(tail_rows).map(|row| colour.row(row, ODD)).collect();
        self.tail_queens = colour.odd_queens() - bits::len(head_rows);
        self.width = colour.board.size() / 2;
        let mut all = Vec::new();
        for (member, rows) in (0..).zip(&colour.family) {
            let mut tails: Vec<(Queens, u64)> = vec![(Queens::default(), member << 16)];
            for (place, row) in bits::members(rows & !head_rows).enumerate() {
                let number = bits::len(tail_rows & bits::lowest(row));
                for (tail, details) in std::mem::take(&mut tails) {
                    for (column, queen) in tail.joiners(self.tail_rows[number]) {
                        let square = (number * self.width + column) as u64;
                        tails.push((
                            tail.with(queen),
                            details | 1 << column | square << (32 + 8 * place),
                        ));
                    }
                }
            }
            all.append(&mut tails);
        }
        self.candidates
            .resize_with(self.candidates.len().max(bits::len(head_rows) + 2), Candidates::default);
        let Candidates { diagonals, details, len } = &mut self.candidates[0];
        (*diagonals, *details) =
            all.iter().map(|&(tail, details)| (tail.diagonals, details)).unzip();
        *len = all.len();
        diagonals.resize(*len + PADDING, u64::MAX);
        details.resize(*len + PADDING, u64::MAX);
    }

    /// Lists the placements that add a queen on each of `rows`, and a tail, to `pinned`.
    pub(super) fn write<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour<'_>,
        pinned: Queens,
        rows: &[ColourRow],
    ) {
        self.steps.clear();
        self.tails_len = 0;
        self.descend(simd, colour, (pinned, pinned), 0, rows);
    }

    fn descend<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour<'_>,
        (head, queen): (Queens, Queens),
        depth: usize,
        rows: &[ColourRow],
    ) {
        let (step, tails_before) = (self.steps.len(), self.tails_len);
        self.steps.push(Step { depth, diagonals: queen.diagonals, tails: 0..0 });
        let (above, below) = self.candidates.split_at_mut(depth + 1);
        outlined(
            simd,
            #[inline(always)]
            || below[0].sift(simd, &above[depth], queen),
        );
        if let Some((&row, rest)) = rows.split_first() {
            for (_, queen) in head.joiners(row) {
                self.descend(simd, colour, (head.with(queen), queen), depth + 1, rest);
            }
        } else {
            self.add_tails::<S>(colour, head, depth + 1);
            self.steps[step].tails = tails_before..self.tails_len;
        }
        if self.tails_len == tails_before {
            self.steps.truncate(step);
        }
    }

    /// Adds the candidates at `depth` whose placement has a line in the table.
    fn add_tails<S: Simd>(&mut self, colour: &Colour<'_>, head: Queens, depth: usize) {
        let candidates = &self.candidates[depth];
        self.tails.resize(self.tails.len().max(self.tails_len + candidates.len), Tail::default());
        let (tails, mut len) = (&mut *self.tails, self.tails_len);
        for &details in &candidates.details[..candidates.len] {
            let set = colour.index.number(head.columns | u32::from(details as u16));
            let line = colour.line(set, usize::from((details >> 16) as u16));
            let planes = ((details >> 32) as u32)
                .to_le_bytes()
                .map(|square| u16::from(square) * S::u64s::LEN as u16);
            tails[len] = Tail { planes, cell: (line * S::u8s::LEN) as u32 };
            len += usize::from(set < colour.index.len);
        }
        self.tails_len = len;
    }
}
