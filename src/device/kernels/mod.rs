//! The kernels' source, and the limits and arguments that the host shares with it.

use bytemuck::{Pod, Zeroable};

use crate::method::checkerboard::FAMILY_ROWS;

pub(super) const SOURCE: &str = concat!(
    include_str!("common.cl"),
    include_str!("grow.cl"),
    include_str!("join.cl"),
    include_str!("multiply.cl"),
    include_str!("scrub.cl"),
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
/// Fewer would fit no more devices that can run the other kernels.
pub(super) const FEWEST_STEPS: usize = 4;

pub(super) const ARENA_FULL: u32 = 1;
pub(super) const CELL_WRAPPED: u32 = 2;

#[derive(Clone, Copy)]
pub(super) enum Kernel {
    Grow,
    Join,
    Clear,
    MultiplyCut,
    MultiplyTile,
    Scrub,
}

/// In the order of [`Kernel`].
pub(super) const NAMES: [&str; 6] =
    ["grow", "join", "clear", "multiply_cut", "multiply_tile", "scrub"];

/// The local memory that `join` takes: for each step the planes of diagonals and of squares, and then its tables.
pub(super) fn local_bytes(steps: usize) -> u64 {
    (8 * (64 + 16 * SLOTS) * steps + 2 * 3 * 14 * MOST_PAIRS + 4 * (SLOTS + 1)) as u64
}

/// What the kernels are built for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Variant {
    pub(super) group: usize,
    /// The steps in a chunk.
    pub(super) steps: usize,
    pub(super) is_rolled: bool,
}

impl Variant {
    /// With the longest chunks that fit these `bytes` of local memory. Slicing one step takes four work-items.
    pub(super) fn within(bytes: u64, group: usize, is_rolled: bool) -> Option<Self> {
        let halvings = std::iter::successors(Some((group / 4).min(MOST_STEPS)), |it| Some(it / 2));
        let steps =
            halvings.take_while(|&it| it >= FEWEST_STEPS).find(|&it| local_bytes(it) <= bytes)?;
        Some(Self { group, steps, is_rolled })
    }

    pub(super) fn options(self) -> String {
        let Self { group, steps, is_rolled } = self;
        format!(
            "-cl-std=CL1.2 -DGROUP={group} -DSTEPS={steps} -DROLLED={} -DSLOTS={SLOTS} -DMOST_PAIRS={MOST_PAIRS} \
             -DMOST_MEMBERS={MOST_MEMBERS} -DNOBODY={NOBODY} -DSLICES={SLICES} -DARENA_FULL={ARENA_FULL}u \
             -DCELL_WRAPPED={CELL_WRAPPED}u",
            u8::from(is_rolled),
        )
    }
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
