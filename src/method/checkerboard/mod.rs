//! Method `checkerboard`: count the light and the dark queens apart, and multiply.
//!
//! Queens on light squares (r + c even) and on dark ones share no diagonal. So with R the
//! rows and C the columns of the light queens,
//!
//! ```text
//! Q(n) = Σ_R Σ_C Light[R, C] · Dark[not R, not C]
//! ```
//!
//! where each factor counts the placements on one colour. Each folder uses only those before it:
//!
//! - `terms` has the two kinds of unit, tiles and cuts;
//! - `layout` numbers them;
//! - `plans` says which a board has, and with what weights;
//! - `colours` says which cells a cut needs, on the CPU or on a device;
//! - `kernel` counts one fast, and `reference` counts it plainly.

mod budget;
pub(crate) mod colours;
mod cost;
pub(crate) mod kernel;
mod layout;
mod plans;
mod reference;
pub(crate) mod split;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use self::budget::Budget;
pub(crate) use self::cost::{cut_cost, tile_cost};
pub(crate) use self::layout::Layout;
pub(crate) use self::plans::Edition;
pub(crate) use self::reference::recount;
pub(crate) use self::split::split_finely;
pub(crate) use self::terms::{Cut, Shape, Tile};
#[cfg(feature = "gpu")]
pub(crate) use self::terms::{FAMILY_ROWS, Weights};
