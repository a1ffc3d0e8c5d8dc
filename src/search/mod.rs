//! The three-mask search, plain and on vectors.

pub(crate) mod aligned;
pub(crate) mod bytes;
mod features;
mod level;
pub(crate) mod plain;
mod stop;
pub(crate) mod vector;

pub(crate) use bytes::outlined;
pub use level::SimdLevel;
pub(crate) use level::{Backend, Kernel, Unavailable};
pub use stop::CancelToken;
pub(crate) use stop::Stopped;
