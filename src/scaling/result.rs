//! What a benchmark gives.

use super::timing::Timing;
use crate::engine::DeviceName;
use crate::machine::Cpu;
use crate::method::Method;
use crate::search::SimdLevel;

/// What a [`Benchmark`](crate::Benchmark) measured. Machines compare at equal workload and version.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scaling {
    /// The name of what was timed: a fixed set of units, or a whole board.
    pub workload: String,
    /// The board's size, n.
    pub size: usize,
    /// The method that ran: never [`Method::Auto`].
    pub method: Method,
    /// The vector level that ran.
    pub simd: SimdLevel,
    /// The units of the workload.
    pub units: u64,
    /// The machine.
    pub cpu: Cpu,
    /// Whether pinning was asked for, and every thread was pinned.
    pub pinned: bool,
    /// False if it was cancelled. The timings are then those of the finished runs.
    pub complete: bool,
    /// One for each number of threads, in ascending order. A device has one, of 0 threads.
    pub timings: Vec<Timing>,
    /// The device that was timed, if it was not the CPU.
    pub device: Option<DeviceScore>,
}

/// What only a device's benchmark has.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeviceScore {
    /// Which one it was.
    pub device: DeviceName,
    /// Its settings, as `NQUEENS_TUNING` takes them.
    pub tuning: String,
    /// The name of each kernel that ran, and its share of their time. It is empty if the driver gives no times.
    pub kernel_shares: Vec<(&'static str, f64)>,
    /// The time of n = 28, were it to compare with the fixed work as it does on a CPU. `None` for a whole board.
    pub projected_28_seconds: Option<f64>,
}
