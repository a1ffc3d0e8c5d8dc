//! Counting tiles and cuts on a device of OpenCL's, such as a GPU. `docs/gpu.md` has the design.
//!
//! Each part uses only those before it:
//!
//! - `vendor`, `kernels` and `failure` have the makers, the kernels, and what can go wrong;
//! - `guard` keeps a driver from hanging the process, `signals` from taking its signals, and `watch` uses both;
//! - `tuning` has the settings, `outcomes` checks that launches have run, and `stopwatch` times them;
//! - `opencl` calls the driver; only it, `guard` and `signals` have `unsafe`;
//! - `address` and `list` find devices, `choice` picks some, and `budget` divides one's memory;
//! - `tables` prepares what the kernels read;
//! - `workspace` counts a piece on one queue, and `ballast` tests spare memory;
//! - `self_test` and `worker` put those together;
//! - `tuner` finds the best settings, `cache` keeps them, and `open` makes a worker with them;
//! - `host_work` measures one.

mod address;
mod ballast;
mod budget;
mod cache;
mod choice;
#[cfg(test)]
mod compilers;
mod failure;
mod guard;
mod host_work;
mod kernels;
mod list;
mod open;
mod opencl;
mod outcomes;
mod self_test;
mod signals;
mod stopwatch;
mod tables;
#[cfg(test)]
mod tests;
mod tuner;
mod tuning;
mod vendor;
mod watch;
mod worker;
mod workspace;

pub use self::choice::Devices;
pub use self::host_work::{HostWork, host_work};
pub use self::list::{Device, devices};
