//! The ways to count a plan's units, behind one interface.
//!
//! A plan says what a unit is. A *worker* says how to count it: in what pieces, how many in a row,
//! and in how much memory. The fast search and the plain search are here, and `device` has the third.

mod fast;
mod fit;
mod interface;
mod plain;
mod profile;

pub(crate) use self::fast::Fast;
pub(crate) use self::fit::{Fit, Threads};
pub(crate) use self::interface::*;
pub(crate) use self::plain::Plain;
#[cfg(feature = "gpu")]
pub(crate) use self::profile::Account;
pub use self::profile::DeviceName;
pub(crate) use self::profile::{Profile, Search};
