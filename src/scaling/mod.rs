//! Timing one count on more and more threads.

mod sweep;
mod timing;

pub use sweep::{Benchmark, Scaling};
pub use timing::Timing;
