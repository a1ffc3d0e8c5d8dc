//! Counting tiles and cuts on a device of OpenCL's, such as a GPU. `docs/gpu.md` has the design.
//!
//! Each part uses only those before it:
//!
//! - `tuning`, `kernels` and `failure` have the settings, the kernels, and what can go wrong;
//! - `outcomes` checks that launches have run;
//! - `opencl` calls the driver, and `signals` undoes a habit of some drivers; only these have `unsafe`;
//! - `address` and `list` find devices, `choice` picks some, and `budget` divides one's memory;
//! - `tables` prepares what the kernels read;
//! - `workspace` counts a piece on one queue;
//! - `self_test` and `worker` put those together, and `host_work` measures them.

mod address;
mod budget;
mod choice;
mod failure;
mod host_work;
mod kernels;
mod list;
mod opencl;
mod outcomes;
mod self_test;
mod signals;
mod tables;
#[cfg(test)]
mod tests;
mod tuning;
mod worker;
mod workspace;

pub use self::choice::Devices;
pub use self::host_work::{HostWork, host_work};
pub use self::list::{Device, devices};
