//! Trying a tail on every placement in every lane at once.
//!
//! Each square of the tail rows gets a plane that says which placements leave it open. A
//! tail fits where the planes of its squares are all set, so an AND and a popcount
//! try it on eight placements in each lane, and add straight into a line of the table.

use fearless_simd::prelude::*;

use super::planes::{self, PLANES, SLOTS};
use super::script::Tails;
use super::sieve::Lists;
use super::storage::Aligned;
use super::table::{HighBytes, Table};
use super::tail::{self, LONGEST_TAIL, SHORTEST_TAIL, Tail};
use crate::search::outlined;

/// Layers tried in one pass over the tails. More would leave the L1 cache.
const LAYERS_AT_ONCE: usize = 6;
/// Words from one layer's planes to the next's: 16 × 16 squares, and a line to shift sets.
const LAYER_WORDS: usize = (16 * 16 + 1) * 8;

/// The planes of eight placements a lane. Any `u8` is a square in it, so no bounds check stays.
type Layer = [u64; LAYER_WORDS];

/// The planes of the tail rows' squares, for a few layers.
#[derive(Default)]
pub(super) struct Squares(Aligned<u64>);

impl Squares {
    /// Adds to `table` each pair of a tail and a placement that share no diagonal.
    #[inline(always)]
    pub(super) fn count<S: Simd>(
        &mut self,
        simd: S,
        lists: &Lists,
        tails: Tails<'_>,
        table: &mut Table<'_>,
    ) {
        self.0.grow(LAYERS_AT_ONCE * LAYER_WORDS);
        let squares: &mut [Layer] = self.0.as_chunks_mut().0;
        let mut diagonals = [S::u64s::splat(simd, 0); PLANES];
        let layers = lists.longest().div_ceil(SLOTS);
        for first in (0..layers).step_by(LAYERS_AT_ONCE) {
            let count = (layers - first).min(LAYERS_AT_ONCE);
            for (layer, squares) in (first..first + count).zip(&mut *squares) {
                planes::slice(
                    simd,
                    &lists.words.as_chunks().0[layer..],
                    lists.stride / SLOTS,
                    &mut diagonals,
                );
                open_squares::<S>(&diagonals, filled(simd, lists, layer), tails, squares);
            }
            outlined(
                simd,
                #[inline(always)]
                || match count {
                    1 => add::<S, 1>(simd, squares, tails, table),
                    2 => add::<S, 2>(simd, squares, tails, table),
                    3 => add::<S, 3>(simd, squares, tails, table),
                    4 => add::<S, 4>(simd, squares, tails, table),
                    5 => add::<S, 5>(simd, squares, tails, table),
                    _ => add::<S, LAYERS_AT_ONCE>(simd, squares, tails, table),
                },
            );
        }
    }
}

/// The plane of the slots of a layer that hold a placement.
#[inline(always)]
fn filled<S: Simd>(simd: S, lists: &Lists, layer: usize) -> S::u64s {
    let mut bytes = S::u8s::splat(simd, 0);
    for (byte, len) in bytes.as_mut_slice().iter_mut().zip(lists.lens) {
        *byte = ((1u32 << len.saturating_sub((layer * SLOTS) as u32).min(SLOTS as u32)) - 1) as u8;
    }
    bytes.bitcast()
}

/// A square is open where neither of its diagonals is taken.
#[inline(always)]
fn open_squares<S: Simd>(
    taken: &[S::u64s; PLANES],
    filled: S::u64s,
    tails: Tails<'_>,
    squares: &mut [u64],
) {
    let words = S::u64s::LEN;
    for (row, squares) in tails.rows.iter().zip(squares.chunks_exact_mut(tails.width * words)) {
        let (left, right) = row.diagonal_bits(0);
        for ((square, &left), &right) in
            squares.chunks_exact_mut(words).zip(&taken[left..]).zip(&taken[right..])
        {
            (filled & !(left | right)).store_slice(square);
        }
    }
}

#[inline(always)]
fn add<S: Simd, const LAYERS: usize>(
    simd: S,
    squares: &[Layer],
    Tails { singles, pairs, queens, .. }: Tails<'_>,
    Table { low, high }: &mut Table<'_>,
) {
    let squares = &squares[..LAYERS];
    if queens == SHORTEST_TAIL {
        add_groups::<S, SHORTEST_TAIL, 1>(simd, squares, singles, low, high);
        add_groups::<S, SHORTEST_TAIL, 2>(simd, squares, pairs, low, high);
    } else {
        add_groups::<S, LONGEST_TAIL, 1>(simd, squares, singles, low, high);
        add_groups::<S, LONGEST_TAIL, 2>(simd, squares, pairs, low, high);
    }
}

#[inline(always)]
fn plane<S: Simd>(simd: S, layer: &Layer, square: usize) -> S::u64s {
    S::u64s::from_slice(simd, &layer[square * S::u64s::LEN..][..S::u64s::LEN])
}

/// The hot loop. The tails of a group have one stem. A count gains at most 8 a layer, so it
/// fits its byte.
#[inline(always)]
fn add_groups<S: Simd, const QUEENS: usize, const TAILS: usize>(
    simd: S,
    squares: &[Layer],
    groups: &[[Tail; TAILS]],
    low: &mut [u8],
    high: &mut HighBytes<'_>,
) {
    for group in groups {
        let mut counts = [S::u8s::splat(simd, 0); TAILS];
        for layer in squares {
            let mut stem_fits = S::u64s::splat(simd, !0);
            for queen in 1..QUEENS {
                stem_fits &= plane(simd, layer, tail::square(group[0], queen));
            }
            for (counts, &tail) in counts.iter_mut().zip(group) {
                let fits = stem_fits & plane(simd, layer, tail::square(tail, 0));
                *counts += fits.bitcast::<S::u8s>().count_ones();
            }
        }
        for (&counts, at) in counts.iter().zip(group.map(tail::cell)) {
            let line = &mut low[at..at + S::u8s::LEN];
            let sums = S::u8s::from_slice(simd, line) + counts;
            sums.store_slice(line);
            let wrapped = sums.simd_lt(counts);
            if wrapped.any_true() {
                high.carry(at, wrapped.to_bitmask());
            }
        }
    }
}
