//! Measuring a CPU or a device with verified work: for a score, or for a long time.

#[cfg(feature = "gpu")]
mod devices;
mod fixed_work;
mod intervals;
mod result;
mod schedule;
mod stress;
mod sweep;
mod timing;
mod workload;

pub use intervals::{Fault, Interval};
pub use result::{DeviceScore, Scaling};
pub use stress::Stress;
pub use sweep::Benchmark;
pub use timing::Timing;
