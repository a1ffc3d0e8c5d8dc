//! The kernels' source, and the limits and arguments that the host shares with it.

use bytemuck::{Pod, Zeroable};

use super::tuning::Tuning;
use crate::method::checkerboard::FAMILY_ROWS;

pub(super) const SOURCE: &str = concat!(
    include_str!("common.cl"),
    include_str!("grow.cl"),
    include_str!("join.cl"),
    include_str!("multiply.cl"),
);

/// The queens that `join` places.
pub(super) const TAIL: usize = FAMILY_ROWS;
/// The rows that the tails of one launch may have.
pub(super) const SLOTS: usize = 7;
pub(super) const MOST_PAIRS: usize = 24;
/// The largest family has three of seven rows in each of 35 ways.
pub(super) const MOST_MEMBERS: usize = 36;
/// The partner of a member that has none.
pub(super) const NOBODY: usize = 63;
/// Groups for each set of a tile's even columns, of which there are too few to fill a device.
pub(super) const SLICES: usize = 16;
/// A chunk of a list has at most this many steps of 64 placements. More would not fit in local memory.
const MOST_STEPS: usize = 16;

pub(super) const ARENA_FULL: u32 = 1;
pub(super) const CELL_WRAPPED: u32 = 2;

#[derive(Clone, Copy)]
pub(super) enum Kernel {
    Grow,
    Join,
    Clear,
    MultiplyCut,
    MultiplyTile,
}

/// In the order of [`Kernel`].
pub(super) const NAMES: [&str; 5] = ["grow", "join", "clear", "multiply_cut", "multiply_tile"];

/// The steps in a chunk. Slicing one step takes four work-items.
pub(super) fn steps(group: usize) -> usize {
    (group / 4).min(MOST_STEPS)
}

/// Without `-w`, some drivers print their warnings to the user.
pub(super) fn build_options(group: usize, tuning: &Tuning) -> String {
    format!(
        "-cl-std=CL1.2 -w -DGROUP={group} -DSTEPS={} -DROLLED={} -DSLOTS={SLOTS} -DMOST_PAIRS={MOST_PAIRS} \
         -DMOST_MEMBERS={MOST_MEMBERS} -DNOBODY={NOBODY} -DSLICES={SLICES} -DARENA_FULL={ARENA_FULL}u \
         -DCELL_WRAPPED={CELL_WRAPPED}u",
        steps(group),
        u8::from(tuning.is_rolled),
    )
}

/// Declares structs that the source has too, under the same names, and explains.
macro_rules! shared {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Pod, Zeroable)]
        pub(super) struct $name { $(pub(super) $field: $kind),* }
    )*};
}

shared! {
    Outcome { fault: u32, cursor: u32, groups: u32 }
    Level {
        first_list: u32, lists_per_lane: u32, parents: u32, first_parent: u32, sets: u32,
        left: u32, right: u32, open: u32, is_tight: u32,
    }
    Batch {
        first_list: u32, first_lane: u32, lanes: u32, heads: u32, first_value: u32, stride: u32,
        full_lanes: u32, sets: u32, edge_sets: u32, size: u32, pairs: u32, may_wrap: u32,
        slot: [u32; SLOTS], pair: [u32; MOST_PAIRS],
    }
    Slide { reach: u32, is_mirrored: u32, offset: [u32; 32] }
    Cut {
        evens: u32, odds: u32, low_evens: u32, low_odds: u32, quads: u32, first_dark: u32,
        weight: [u32; MOST_MEMBERS],
    }
    Tile { evens: u32, odds: u32, even_rows: u32, odd_rows: u32, first_dark: u32 }
}
