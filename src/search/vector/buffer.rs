//! The states that wait on one row.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::state::{BATCH, Descent, MAX_LANES, Masks};

/// A buffer is only added to while it holds less than a batch, and gains at most a batch.
const CAPACITY: usize = 2 * BATCH;

/// One field of each of a buffer's states.
#[derive(Clone)]
#[repr(align(64))]
struct Field([u32; CAPACITY + MAX_LANES]);

impl Field {
    // `at` is always below CAPACITY; the remainder lets the compiler drop its bounds check.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> S::u32s {
        S::u32s::from_slice(simd, &self.0[at % CAPACITY..][..S::u32s::LEN])
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, values: S::u32s) {
        values.store_slice(&mut self.0[at % CAPACITY..][..S::u32s::LEN]);
    }
}

/// The states that wait on one row, each with its untried squares and its tag.
#[derive(Clone)]
pub(super) struct Buffer {
    masks: Masks<Field>,
    untried: Field,
    pub(super) len: usize,
}

impl Default for Buffer {
    fn default() -> Self {
        let field = || Field([0; CAPACITY + MAX_LANES]);
        Self {
            masks: Masks { columns: field(), left: field(), right: field() },
            untried: field(),
            len: 0,
        }
    }
}

impl Buffer {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> (Masks<S::u32s>, S::u32s) {
        let Masks { columns, left, right } = &self.masks;
        let masks = Masks {
            columns: columns.load(simd, at),
            left: left.load(simd, at),
            right: right.load(simd, at),
        };
        (masks, self.untried.load(simd, at))
    }

    /// Writes the lanes that have an open square from `at` on, and returns the new end.
    #[inline(always)]
    pub(super) fn keep<S: Simd, D: Descent>(
        &mut self,
        at: usize,
        masks: Masks<S::u32s>,
        untried: S::u32s,
    ) -> usize {
        if matches!(untried.token().level(), Level::Fallback(_)) {
            return self.keep_one_by_one::<S, D>(at, masks, untried);
        }
        let alive = (untried & !D::TAG).simd_ne(0);
        // A store between them would make AVX2 look up its permutation again.
        let (columns, left) = (masks.columns.compress(alive), masks.left.compress(alive));
        let (right, untried) = (masks.right.compress(alive), untried.compress(alive));
        self.masks.columns.store::<S>(at, columns);
        self.masks.left.store::<S>(at, left);
        self.masks.right.store::<S>(at, right);
        self.untried.store::<S>(at, untried);
        at + alive.to_bitmask().count_ones() as usize
    }

    /// The portable `compress` branches on every lane. This does not, and is far faster.
    #[inline(always)]
    fn keep_one_by_one<S: Simd, D: Descent>(
        &mut self,
        mut at: usize,
        masks: Masks<S::u32s>,
        untried: S::u32s,
    ) -> usize {
        for lane in 0..S::u32s::LEN {
            self.masks.columns.0[at % CAPACITY] = masks.columns[lane];
            self.masks.left.0[at % CAPACITY] = masks.left[lane];
            self.masks.right.0[at % CAPACITY] = masks.right[lane];
            self.untried.0[at % CAPACITY] = untried[lane];
            at += usize::from(untried[lane] & !D::TAG != 0);
        }
        at
    }

    /// Where the next pass starts. It covers whole vectors; a last, short one is padded.
    #[inline(always)]
    fn start_pass<S: Simd>(&mut self, simd: S) -> usize {
        let lanes = S::u32s::LEN;
        if self.len >= lanes {
            return self.len - (self.len / lanes * lanes).min(BATCH);
        }
        let Masks { columns, left, right } = &mut self.masks;
        for field in [columns, left, right, &mut self.untried] {
            field.store::<S>(self.len, S::u32s::splat(simd, 0));
        }
        0
    }

    /// Has each state of one batch try its lowest square, and hands `child` the results
    /// with their tags and the number of live lanes.
    #[inline(always)]
    pub(super) fn pass<S: Simd, D: Descent>(
        &mut self,
        simd: S,
        row: D,
        mut child: impl FnMut(Masks<S::u32s>, S::u32s, usize),
    ) {
        let (end, mut read) = (self.len, self.start_pass(simd));
        let live = (end - read).min(S::u32s::LEN);
        let mut write = read;
        while read < end {
            let (masks, untried) = self.load(simd, read);
            let rest = untried & (untried - 1);
            child(row.place::<S>(masks, untried ^ rest), untried & D::TAG, live);
            write = self.keep::<S, D>(write, masks, rest);
            read += S::u32s::LEN;
        }
        self.len = write;
    }
}
