//! The sets of terms that a unit can be. Plans make them, and kernels count them.

mod cut;
mod lines;
mod ranks;
pub(super) mod ring;
mod tile;

pub(crate) use self::cut::Cut;
pub(super) use self::lines::{columns_by_spread, spread, twin};
pub(super) use self::ranks::Ranks;
pub(crate) use self::tile::{FAMILY_ROWS, Shape, Tile, Weights};
pub(super) use self::tile::{LARGEST_FAMILY, pair_weight};
