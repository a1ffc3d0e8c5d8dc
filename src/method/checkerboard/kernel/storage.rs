//! Memory for tables and long lists.

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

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
