//! One colour of the checkerboard, as the vector search sees it.
//!
//! Columns are packed by parity: even ones in the low half of the column mask, odd ones in
//! the high half. A colour has at most 32 diagonals each way, and the squares that it has
//! in a row lie on consecutive ones. So the diagonal masks stay in place, and each row
//! reads them at its own offset. In these masks a set bit is a *free* line.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::choice::Quarter;
use super::table::Index;
use crate::board::Board;
use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::terms::spread;
use crate::search::vector::{Descent, Leaves, Masks, Search, Starts};
use crate::search::{CancelToken, Stopped};

/// The bits of a column mask that each parity has.
pub(super) const HALF_BITS: u32 = 16;

/// One colour's share of a tile.
///
/// There is a lane for each of `lane_rows` with each of `lane_columns`, in that order. A
/// *block* is as many consecutive lanes as the widest vector has bytes.
pub(super) struct Colour<'a> {
    pub(super) board: &'a Board,
    /// The choices of rows for the queens in even columns.
    pub(super) lane_rows: Vec<u32>,
    /// The choices of packed even columns.
    pub(super) lane_columns: Vec<u32>,
    /// The lanes to fill: all of them, except in a probe.
    pub(super) lanes: Range<usize>,
    pub(super) block_lanes: usize,
    /// The choices of rows for the queens in odd columns.
    pub(super) family: Vec<u32>,
    /// The choices of packed odd columns.
    pub(super) index: Index,
}

impl Colour<'_> {
    pub(super) fn blocks(&self) -> usize {
        self.lanes.len().div_ceil(self.block_lanes)
    }

    /// In the table of one block. One spare entry for each member follows those of the index.
    pub(super) fn cells(&self) -> usize {
        self.entry(self.index.len() + 1, 0)
    }

    pub(super) fn quarter(&self) -> Quarter {
        let variance = |sets: &[u32]| {
            let total: usize = sets.iter().map(|&set| spread(set)).sum();
            total as f64 / (sets.len() * bits::len(sets[0]).pow(2)).max(1) as f64
        };
        // Packed columns are half as far apart.
        let variances =
            variance(&self.lane_rows) + variance(&self.family) + 4.0 * variance(&self.lane_columns);
        let thinning = |rows: u32, parity: u32| -> f64 {
            let squares = bits::len(bits::lowest(self.board.size()) & parity) as f64;
            let open = |row: usize| bits::len(self.board.open_in_row(row) & parity).max(1) as f64;
            bits::members(rows).map(|row| (squares / open(row)).ln()).sum()
        };
        let queens = [self.odd_queens(), bits::len(self.lane_rows[0])];
        Quarter {
            spread: variances / 3.0 / (self.board.size().pow(2) as f64 / 12.0),
            thinning: thinning(self.lane_rows[0], EVEN) + thinning(self.family[0], ODD),
            ..Quarter::typical(self.board.size(), queens, self.family.len())
        }
    }

    pub(super) fn odd_queens(&self) -> usize {
        bits::len(self.family[0])
    }

    /// The first cell of a table's entry for a numbered set of odd columns and a member of the family.
    #[inline(always)]
    pub(super) fn entry(&self, set: usize, member: usize) -> usize {
        (set * self.family.len() + member) * self.block_lanes
    }

    /// Up to `most` of the rows that the whole family has, the most central ones.
    pub(super) fn shared_rows(&self, most: usize) -> u32 {
        let shared = self.family.iter().fold(!0, |all, rows| all & rows);
        bits::from_members(bits::centre_out(shared, self.board.size()).into_iter().take(most))
    }

    /// The squares of `row` in the columns of one parity, [`EVEN`] or [`ODD`].
    pub(super) fn row(&self, row: usize, columns: u32) -> ColourRow {
        assert!(self.board.size().div_ceil(2) <= HALF_BITS as usize);
        let parity = u32::from(columns == ODD);
        ColourRow {
            open: bits::pack(self.board.open_in_row(row) & columns),
            columns_at: parity * HALF_BITS,
            left_at: (row as u32 + parity) / 2,
            right_at: ((self.board.size() - 1 - row) as u32 + parity) / 2,
        }
    }

    /// `rows` in the order of search: central queens attack most, so dead ends show early.
    pub(super) fn rows(&self, rows: u32, columns: u32) -> Vec<ColourRow> {
        bits::centre_out(rows, self.board.size())
            .into_iter()
            .map(|row| self.row(row, columns))
            .collect()
    }
}

/// The row that most of these members have, and of several such the most central. Each comes with its number.
pub(super) fn commonest_row(members: &[(usize, u32)], size: usize) -> Option<usize> {
    let rows = members.iter().fold(0, |all, (_, rows)| all | rows);
    let sharers = |row: &usize| members.iter().filter(|(_, rows)| rows >> row & 1 == 1).count();
    bits::centre_out(rows, size).into_iter().rev().max_by_key(sharers)
}

/// Searches the lanes of a block.
#[derive(Default)]
pub(super) struct BlockSearch {
    search: Search,
    starts: Starts,
}

/// What to search in each lane, besides its own rows.
#[derive(Clone, Copy)]
pub(super) struct Beyond<'a> {
    /// Taken from the start.
    pub(super) diagonals: u64,
    /// Filled last.
    pub(super) rows: &'a [ColourRow],
}

impl BlockSearch {
    /// Each leaf's tag has its lane in the high half.
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &mut self,
        simd: S,
        (colour, block): (&Colour<'_>, usize),
        beyond: Beyond<'_>,
        leaves: &mut impl Leaves,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        let (left, right) = (!beyond.diagonals as u32, !(beyond.diagonals >> 32) as u32);
        let (first, per_rows) =
            (colour.lanes.start + block * colour.block_lanes, colour.lane_columns.len());
        let end = colour.lanes.end.min(first + colour.block_lanes);
        for number in first / per_rows..end.div_ceil(per_rows) {
            self.starts.clear();
            for lane in first.max(number * per_rows)..end.min((number + 1) * per_rows) {
                let columns = !0 << HALF_BITS | colour.lane_columns[lane % per_rows];
                self.starts
                    .push(Masks { columns, left, right }, ((lane - first) as u32) << HALF_BITS);
            }
            let mut rows = colour.rows(colour.lane_rows[number], EVEN);
            rows.extend(beyond.rows);
            self.search.run(simd, &rows, &self.starts, leaves, cancel)?;
        }
        Ok(())
    }
}

/// One colour's squares in one row, and where their lines are in the three masks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ColourRow {
    pub(super) open: u32,
    columns_at: u32,
    left_at: u32,
    right_at: u32,
}

impl ColourRow {
    /// The two bits that stand for a square's diagonals in a word of left and right ones.
    #[inline(always)]
    pub(super) fn diagonal_bits(self, column: usize) -> (usize, usize) {
        (self.left_at as usize + column, 32 + self.right_at as usize + column)
    }

    /// The packed columns of this row's squares on any of `diagonals`, and some higher bits.
    #[inline(always)]
    pub(super) fn attacked(self, diagonals: u64) -> u32 {
        let (left, right) = self.diagonal_bits(0);
        (diagonals >> left | diagonals >> right) as u32
    }

    pub(super) fn diagonals(self, column: usize) -> u64 {
        let (left, right) = self.diagonal_bits(column);
        1 << left | 1 << right
    }
}

impl Descent for ColourRow {
    const TAG: u32 = !0 << HALF_BITS;

    #[inline(always)]
    fn open<S: Simd>(self, free: Masks<S::u32s>) -> S::u32s {
        (free.columns >> self.columns_at)
            & (free.left >> self.left_at)
            & (free.right >> self.right_at)
            & self.open
    }

    #[inline(always)]
    fn place<S: Simd>(self, free: Masks<S::u32s>, queen: S::u32s) -> Masks<S::u32s> {
        Masks {
            columns: free.columns ^ (queen << self.columns_at),
            left: free.left ^ (queen << self.left_at),
            right: free.right ^ (queen << self.right_at),
        }
    }
}
