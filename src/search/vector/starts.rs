//! The states that a search begins with.

use fearless_simd::prelude::*;

use super::state::{Leaves, MAX_LANES, Masks};
use crate::search::aligned::Aligned;

/// States to search from, each with a tag that is handed on to every leaf below it.
#[derive(Default)]
pub(crate) struct Starts {
    /// The three masks and the tags. Their lengths differ by at most a vector, and each has one to spare.
    fields: [Aligned<u32>; 4],
    len: usize,
}

impl Starts {
    /// `tag` must lie within [`super::Descent::TAG`].
    pub(crate) fn push(&mut self, masks: Masks<u32>, tag: u32) {
        self.make_room();
        for (field, value) in
            self.fields.iter_mut().zip([masks.columns, masks.left, masks.right, tag])
        {
            field[self.len] = value;
        }
        self.len += 1;
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    fn make_room(&mut self) {
        #[cold]
        fn grow(fields: &mut [Aligned<u32>; 4], len: usize) {
            for field in fields {
                let old = std::mem::take(field);
                field.grow(2 * len);
                field[..old.len()].copy_from_slice(&old);
            }
        }
        let needed = self.len + 3 * MAX_LANES;
        if self.fields[0].len() < needed {
            grow(&mut self.fields, needed);
        }
    }

    /// Hands `visit` each vector of states from `at` on, padded, until it says to stop.
    /// Returns where to go on.
    #[inline(always)]
    pub(super) fn read<S: Simd>(
        &self,
        simd: S,
        mut at: usize,
        mut visit: impl FnMut(Masks<S::u32s>, S::u32s, usize) -> bool,
    ) -> usize {
        let (lanes, len) = (S::u32s::LEN, self.len);
        let [columns, left, right, tags] = self
            .fields
            .each_ref()
            .map(|field| field[at..len.next_multiple_of(lanes)].chunks_exact(lanes));
        let numbers = S::u32s::from_fn(simd, |lane| lane as u32);
        for ((columns, left), (right, tags)) in columns.zip(left).zip(right.zip(tags)) {
            let mut masks = Masks {
                columns: S::u32s::from_slice(simd, columns),
                left: S::u32s::from_slice(simd, left),
                right: S::u32s::from_slice(simd, right),
            };
            if len - at < lanes {
                let (live, zero) = (numbers.simd_lt((len - at) as u32), S::u32s::splat(simd, 0));
                masks.columns = live.select(masks.columns, zero);
                masks.left = live.select(masks.left, zero);
                masks.right = live.select(masks.right, zero);
            }
            let goes_on = visit(masks, S::u32s::from_slice(simd, tags), lanes.min(len - at));
            at += lanes;
            if !goes_on {
                break;
            }
        }
        at
    }
}

/// The leaves of one search can be the starts of the next.
impl Leaves for Starts {
    #[inline(always)]
    fn take<S: Simd>(&mut self, masks: Masks<S::u32s>, tags: S::u32s, live: usize) {
        self.make_room();
        let at = self.len;
        for (field, values) in
            self.fields.iter_mut().zip([masks.columns, masks.left, masks.right, tags])
        {
            values.store_slice(&mut field[at..][..S::u32s::LEN]);
        }
        self.len = at + live;
    }
}
