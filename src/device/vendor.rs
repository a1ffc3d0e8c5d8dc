//! The makers of cards, by their ids in OpenCL.

pub(super) const AMD: u32 = 0x1002;
pub(super) const INTEL: u32 = 0x8086;
const NVIDIA: u32 = 0x10de;
const APPLE: u32 = 0x102_7f00;

/// Roughly the work-items that one compute unit runs in a cycle. Each maker means another thing by that word.
pub(super) fn width_of_a_compute_unit(vendor: u32) -> u64 {
    match vendor {
        NVIDIA | APPLE => 128,
        AMD => 64,
        INTEL => 8,
        _ => 16,
    }
}
