//! The states that a search begins with.

use fearless_simd::prelude::*;

use super::{Leaves, Masks};

/// States to search from, each with a tag that is handed on to every leaf below it.
#[derive(Default)]
pub(crate) struct Starts {
    masks: Masks<Vec<u32>>,
    tags: Vec<u32>,
}

impl Starts {
    /// `tag` must lie within [`super::Descent::TAG`].
    pub(crate) fn push(&mut self, masks: Masks<u32>, tag: u32) {
        self.masks.columns.push(masks.columns);
        self.masks.left.push(masks.left);
        self.masks.right.push(masks.right);
        self.tags.push(tag);
    }

    pub(crate) fn len(&self) -> usize {
        self.tags.len()
    }

    pub(crate) fn clear(&mut self) {
        self.fields().into_iter().for_each(Vec::clear);
    }

    #[inline(always)]
    fn fields(&mut self) -> [&mut Vec<u32>; 4] {
        [&mut self.masks.columns, &mut self.masks.left, &mut self.masks.right, &mut self.tags]
    }

    /// The vector of states from `at` on, padded if they run out.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> (Masks<S::u32s>, S::u32s) {
        let Masks { columns, left, right } = &self.masks;
        let masks = Masks {
            columns: load_padded(simd, &columns[at..]),
            left: load_padded(simd, &left[at..]),
            right: load_padded(simd, &right[at..]),
        };
        (masks, load_padded(simd, &self.tags[at..]))
    }
}

#[inline(always)]
fn load_padded<S: Simd>(simd: S, values: &[u32]) -> S::u32s {
    if let Some(whole) = values.get(..S::u32s::LEN) {
        return S::u32s::from_slice(simd, whole);
    }
    let mut padded = S::u32s::splat(simd, 0);
    padded.as_mut_slice()[..values.len()].copy_from_slice(values);
    padded
}

/// The leaves of one search can be the starts of the next.
impl Leaves for Starts {
    #[inline(always)]
    fn take<S: Simd>(&mut self, masks: Masks<S::u32s>, tags: S::u32s, live: usize) {
        let len = self.len() + live;
        for (field, values) in
            self.fields().into_iter().zip([masks.columns, masks.left, masks.right, tags])
        {
            field.extend_from_slice(values.as_slice());
            field.truncate(len);
        }
    }
}
