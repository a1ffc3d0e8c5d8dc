//! The last queens of a placement in the odd columns, and lists of them.
//!
//! A tail's *stem* is all its queens but one. Two tails with one stem are kept as a pair, so
//! that the hot loop reads the stem's planes once for both.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::super::layout::FAMILY_ROWS;

/// The fewest and the most queens in a tail.
pub(super) const SHORTEST_TAIL: usize = FAMILY_ROWS;
pub(super) const LONGEST_TAIL: usize = 4;

/// From the lowest bit: 32 for the first cell of the placement's line, 8 for the last queen's
/// square, and 8 for each square of the stem.
pub(super) type Tail = u64;

pub(super) const SQUARES_AT: u32 = 32;
const STEM_AT: u32 = SQUARES_AT + 8;

#[inline(always)]
pub(super) fn cell(tail: Tail) -> usize {
    tail as u32 as usize
}

/// Queen 0 is the one beyond the stem.
#[inline(always)]
pub(super) fn square(tail: Tail, queen: usize) -> usize {
    usize::from((tail >> (SQUARES_AT as usize + 8 * queen)) as u8)
}

/// The tail that has only this [`square`].
pub(super) fn with_square(square: usize, queen: usize) -> Tail {
    (square as Tail) << (SQUARES_AT as usize + 8 * queen)
}

/// Where one head's tails are in a [`TailStore`].
#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    singles: Range<usize>,
    paired: Range<usize>,
}

impl Span {
    pub(super) fn is_empty(&self) -> bool {
        self.singles.is_empty() && self.paired.is_empty()
    }
}

/// The tails of many heads.
#[derive(Default)]
pub(super) struct TailStore {
    /// Entries beyond `last` are stale. Keeping them saves initialising them.
    singles: Vec<Tail>,
    paired: Vec<Tail>,
    last: Span,
}

impl TailStore {
    pub(super) fn clear(&mut self) {
        self.last = Span::default();
    }

    #[inline(always)]
    pub(super) fn get(&self, span: &Span) -> (&[[Tail; 1]], &[[Tail; 2]]) {
        (
            self.singles[span.singles.clone()].as_chunks().0,
            self.paired[span.paired.clone()].as_chunks().0,
        )
    }

    /// Adds the first `len` of `tails`, and pairs up neighbours with one stem. A vector and one
    /// more entry must follow them.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, simd: S, tails: &[Tail], len: usize) -> Span {
        let (width, starts) = (S::u64s::LEN, (self.last.singles.end, self.last.paired.end));
        let (mut single, mut pair) = starts;
        self.singles.resize(self.singles.len().max(single + len + width), 0);
        self.paired.resize(self.paired.len().max(pair + len + width), 0);
        let (singles, paired, mut carried) = (&mut *self.singles, &mut *self.paired, 0);
        for at in (0..len).step_by(width) {
            let window = &tails[at..=at + width];
            let these = S::u64s::from_slice(simd, &window[..width]);
            let next = S::u64s::from_slice(simd, &window[1..]);
            let real = (1 << (len - at).min(width + 1)) - 1;
            let like_next = ((these ^ next) >> STEM_AT).simd_eq(0).to_bitmask() & real >> 1;
            let firsts = every_other(like_next & !carried);
            let in_pairs = firsts | firsts << 1 | carried;
            pair += keep::<S>(simd, these, in_pairs, &mut paired[pair..]);
            single += keep::<S>(simd, these, real & !in_pairs, &mut singles[single..]);
            carried = in_pairs >> width;
        }
        self.last = Span { singles: starts.0..single, paired: starts.1..pair };
        self.last.clone()
    }
}

/// Writes the chosen lanes to `to`, and returns their number.
#[inline(always)]
fn keep<S: Simd>(simd: S, tails: S::u64s, lanes: u64, to: &mut [Tail]) -> usize {
    let lanes = lanes & ((1 << S::u64s::LEN) - 1);
    tails.compress(S::mask64s::from_bitmask(simd, lanes)).store_slice(&mut to[..S::u64s::LEN]);
    lanes.count_ones() as usize
}

/// The first, third, fifth, … bit of each run of ones.
#[inline(always)]
fn every_other(bits: u64) -> u64 {
    const EVEN: u64 = u64::MAX / 3;
    // Adding a run's first bit clears that run.
    let from_odd = bits & (bits + (bits & !(bits << 1) & EVEN));
    bits & (EVEN ^ from_odd)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Backend, Kernel};

    struct Pair<'a>(&'a [Tail]);

    impl Kernel for Pair<'_> {
        type Output = (Vec<[Tail; 1]>, Vec<[Tail; 2]>);

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            // What follows the tails has the last one's stem, and must not be paired with it.
            let padded = [self.0, &[self.0[self.0.len() - 1]; 9]].concat();
            let mut store = TailStore::default();
            store.add(simd, &padded, 1);
            let span = store.add(simd, &padded, self.0.len());
            let (singles, pairs) = store.get(&span);
            (singles.to_vec(), pairs.to_vec())
        }
    }

    #[test]
    fn every_way_to_cut_tails_into_stems_is_paired_in_full() {
        let backends = Backend::all();
        for cuts in 2..1u64 << 12 {
            let stem = |number: u32| u64::from((cuts >> number).count_ones()) << STEM_AT;
            let tails: Vec<_> = (0..cuts.ilog2()).map(|i| stem(i) | u64::from(i)).collect();
            let (mut singles, mut pairs) = (Vec::new(), Vec::new());
            for run in tails.chunk_by(|one, next| one >> STEM_AT == next >> STEM_AT) {
                let (whole, rest) = run.as_chunks::<2>();
                pairs.extend(whole);
                singles.extend(rest.iter().map(|&tail| [tail]));
            }
            for backend in &backends {
                assert_eq!(backend.run(Pair(&tails)), (singles.clone(), pairs.clone()));
            }
        }
    }
}
