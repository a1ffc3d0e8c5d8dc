//! Counting a subtree on the vector search, with its last two rows in registers.

use fearless_simd::prelude::*;

use crate::board::Board;
use crate::search::bytes::ByteVectors;
use crate::search::vector::{Descent, Leaves, Masks, Search, Starts};
use crate::search::{CancelToken, Kernel, Stopped};

/// A whole row. The diagonal masks say which of its squares are attacked, and move one
/// column with each row.
#[derive(Clone, Copy)]
struct FullRow {
    open: u32,
}

impl Descent for FullRow {
    const TAG: u32 = 0;

    #[inline(always)]
    fn open<S: Simd>(self, masks: Masks<S::u32s>) -> S::u32s {
        masks.columns & !(masks.left | masks.right) & self.open
    }

    #[inline(always)]
    fn place<S: Simd>(self, masks: Masks<S::u32s>, queen: S::u32s) -> Masks<S::u32s> {
        Masks {
            columns: masks.columns ^ queen,
            left: (masks.left | queen) << 1,
            right: (masks.right | queen) >> 1,
        }
    }
}

/// Two rows and two columns are left, so there are just two ways to try.
struct LastTwoRows {
    rows: [FullRow; 2],
    solutions: u128,
}

impl Leaves for LastTwoRows {
    #[inline(always)]
    fn take<S: Simd>(&mut self, masks: Masks<S::u32s>, _tags: S::u32s, _live: usize) {
        let [upper, lower] = self.rows;
        let open = upper.open::<S>(masks);
        let higher = open & (open - 1);
        for queen in [open ^ higher, higher] {
            let solved =
                queen.simd_ne(0) & lower.open::<S>(upper.place::<S>(masks, queen)).simd_ne(0);
            self.solutions += u128::from(solved.to_bitmask().count_ones());
        }
    }
}

pub(super) struct CountSubtree<'a> {
    pub(super) board: &'a Board,
    pub(super) first_row: usize,
    pub(super) masks: Masks<u32>,
    pub(super) search: &'a mut Search,
    pub(super) cancel: &'a CancelToken,
}

impl Kernel for CountSubtree<'_> {
    type Output = Result<u128, Stopped>;

    #[inline(always)]
    fn run<S: Simd, B: ByteVectors>(self, simd: S, _: B) -> Self::Output {
        let Self { board, first_row, masks, search, cancel } = self;
        let rows: Vec<FullRow> =
            (first_row..board.size()).map(|row| FullRow { open: board.open_in_row(row) }).collect();
        let Some((rows, &last_two)) = rows.split_last_chunk() else {
            let last_row_fits =
                rows.iter().all(|row| row.open & masks.columns & !(masks.left | masks.right) != 0);
            return Ok(u128::from(last_row_fits));
        };
        let mut starts = Starts::default();
        starts.push(masks, 0);
        let mut leaves = LastTwoRows { rows: last_two, solutions: 0 };
        search.run(simd, rows, &starts, &mut leaves, cancel)?;
        Ok(leaves.solutions)
    }
}
