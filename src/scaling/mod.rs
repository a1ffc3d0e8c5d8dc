//! Measuring a CPU with verified work: on more and more threads, or for a long time.

mod fixed_work;
mod schedule;
mod stress;
mod sweep;
mod timing;
mod workload;

pub use stress::{Fault, Interval, Stress};
pub use sweep::{Benchmark, Scaling};
pub use timing::Timing;
