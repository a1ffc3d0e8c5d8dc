//! Plans, and the methods that fill them.
//!
//! A *plan* turns a board into numbered, independent *units* whose subtotals add up to the
//! count. A unit is defined by mathematics alone, never by threads, vector width or kernel.
//! A worker may split it into *pieces*, which are never saved.

pub(crate) mod checkerboard;
mod choice;
mod id;
mod order;
mod plan;
pub(crate) mod rows;
pub(crate) mod symmetric;
#[cfg(test)]
mod tests;
mod unit;

pub(crate) use checkerboard::Edition;
pub use id::Method;
pub(crate) use id::PlanId;
pub(crate) use order::Order;
pub(crate) use plan::{MAX_UNITS, Piece, Plan};
pub use unit::{Unit, WeightedColumns};
