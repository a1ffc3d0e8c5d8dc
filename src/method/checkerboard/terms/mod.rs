//! The sets of terms that a unit can be. Plans make them, and kernels count them.

mod cut;
mod lines;
mod ranks;
pub(super) mod ring;
mod tile;

pub(crate) use self::cut::Cut;
pub(super) use self::lines::{columns_by_spread, spread, twin};
pub(super) use self::ranks::Ranks;
pub(super) use self::tile::{FAMILY_ROWS, LARGEST_FAMILY, pair_weight};
pub(crate) use self::tile::{Shape, Tile, Weights};
