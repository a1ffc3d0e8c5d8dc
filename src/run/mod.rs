//! Running a plan on rayon.

mod cpu;
mod engine;
mod pool;
mod progress;
mod projection;
mod published;
mod symmetric;

pub(crate) use cpu::cpu_name;
pub(crate) use engine::{Engine, Finished};
pub use pool::MAX_THREADS;
pub use progress::Progress;
pub(crate) use progress::{Forecast, Watcher};
pub use projection::Projection;
pub(crate) use projection::project;
pub use published::{Confirmation, Published};
pub use symmetric::Symmetric;
pub(crate) use symmetric::count_symmetric;
