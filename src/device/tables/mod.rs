//! What the host works out for the kernels to read. Nothing here touches a device.
//!
//! Sets of columns are packed. A board has at most 12,870 of one size, so their numbers fit 16 bits.

mod part;
mod tails;

pub(super) use self::part::Part;
pub(super) use self::tails::Tails;
