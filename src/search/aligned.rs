//! Memory whose vectors do not straddle cache lines.

use std::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;

/// A slice that starts on a cache line, so that no vector in it straddles two.
#[derive(Default)]
pub(crate) struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// Makes it at least `len` long. If it has to grow, it starts again as zeros.
    #[inline(always)]
    pub(crate) fn grow(&mut self, len: usize) {
        if self.len() < len {
            let slack = CACHE_LINE / size_of::<T>();
            // Free the old block first, so that the two never add up.
            self.storage = Vec::new();
            self.storage = vec![T::default(); len + slack];
            self.start = self.storage.as_ptr().align_offset(CACHE_LINE).min(slack);
        }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}
