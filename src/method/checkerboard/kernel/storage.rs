//! Memory for vectors.

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

const CACHE_LINE: usize = 64;

/// A slice that starts on a cache line, so that no vector in it straddles two.
#[derive(Default)]
pub(super) struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// Makes it at least `len` long. If it has to grow, it starts again as zeros.
    #[inline(always)]
    pub(super) fn grow(&mut self, len: usize) {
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

/// Many bytes, straight from the system. An allocator would keep what they outgrow, and the
/// process would pass its limit.
#[derive(Default)]
pub(super) struct Pages(Option<MmapMut>);

impl Pages {
    /// Makes it at least `len` long. If it has to grow, it starts again as zeros.
    pub(super) fn grow(&mut self, len: usize) {
        if self.len() < len {
            self.0 = None;
            let refused =
                |_| handle_alloc_error(Layout::array::<u8>(len).unwrap_or(Layout::new::<u8>()));
            self.0 = Some(MmapMut::map_anon(len).unwrap_or_else(refused));
        }
    }
}

impl Deref for Pages {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl DerefMut for Pages {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        self.0.as_deref_mut().unwrap_or_default()
    }
}
