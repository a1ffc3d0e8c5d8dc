//! Finding a unit by its number, without listing them all.
//!
//! This folder belongs to the plans: a change here gives the same total from different subtotals.

mod sector;
mod tiling;
mod walks;

pub(super) use self::sector::{Families, Sector};
pub(crate) use self::tiling::Tiling;
pub(super) use self::walks::Walk;
pub(crate) use self::walks::Walks;
use crate::board::Board;

/// A board's units.
pub(crate) enum Layout {
    Tiles(Tiling),
    Cuts(Walks),
}

/// What a plan supplies.
pub(super) struct Design {
    pub(super) lay_out: fn(&Board) -> Layout,
    /// Whether it counts the board faster than the plans before it do.
    pub(super) improves: fn(&Board) -> bool,
}
