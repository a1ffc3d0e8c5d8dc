//! Counting a unit fast. `tile/` and `walk/` say which cells to fill, and multiply them. The other
//! files fill them.
//!
//! A *lane* is one choice of rows and columns for the queens in the even columns. `bulk.rs` gives each
//! a byte of its vectors, and `pooled/` takes one at a time. Nothing here changes a unit's subtotal, so
//! all of it can be retuned freely.

mod bulk;
mod choice;
mod colour;
mod direct;
mod fillers;
mod join;
mod planes;
#[cfg_attr(not(target_arch = "x86_64"), path = "no_pooled.rs")]
mod pooled;
mod probe;
mod queens;
mod script;
mod sieve;
mod stems;
mod storage;
mod table;
mod tail;
pub(crate) mod tile;
pub(crate) mod walk;

pub(crate) use self::choice::{Chooser, KernelChoice, Quarter, Strategy, fastest};

/// The byte lanes of the widest vector.
pub(super) const MAX_LANES: usize = 64;
/// A term has a cell of two bytes in each colour's table.
pub(super) const CELL_BYTES: usize = 2;
/// What the pooled kernel takes beside its two arenas: so much, and more for each set of odd columns.
pub(super) const POOLED_SCRATCH: usize = 5 << 18;
pub(super) const POOLED_BYTES_PER_SET: usize = 1200;
