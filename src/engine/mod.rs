//! Counting the units that it is given, on the hardware that it is given. Nothing here knows of a file.
//!
//! Each part uses only those before it:
//!
//! - `pool` has the threads, `clock` their time, and `progress` the caller's ways to follow and stop them;
//! - `worker` has the ways to count a unit;
//! - `segments` and `backlog` deal units to workers, and `checks` and `provisional` keep devices honest;
//! - `counting` is one thread's part, and `run` has the [`Engine`], which puts those together;
//! - `devices` says how a device is chosen and opened, and `hardware` makes engines;
//! - `forecast` and `projection` tell how long one will take;
//! - `symmetric` counts the solutions that a rotation keeps.

mod backlog;
mod checks;
mod clock;
mod counting;
mod devices;
mod event;
mod forecast;
mod hardware;
mod pool;
mod progress;
mod projection;
mod provisional;
mod run;
mod segments;
mod symmetric;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use checks::Check;
pub(crate) use clock::{Clock, cpu_time};
pub(crate) use devices::{Candidate, Purpose};
#[cfg(any(test, feature = "gpu"))]
pub(crate) use devices::{Choice, Demand, DeviceSource, Tick};
pub(crate) use event::Event;
pub(crate) use forecast::Forecast;
pub(crate) use hardware::{Hardware, Kernels};
pub(crate) use pool::Pool;
pub use progress::Progress;
pub(crate) use progress::{Callback, Watcher};
pub use projection::Projection;
pub(crate) use projection::{DEFAULT_SAMPLE_TIME, project};
pub(crate) use run::Engine;
pub(crate) use segments::Segments;
pub use symmetric::Symmetric;
pub(crate) use symmetric::count_symmetric;
pub use worker::DeviceName;
pub(crate) use worker::*;
