//! Running a plan on rayon.

mod cpu;
mod engine;
mod pool;
mod progress;
mod projection;
mod published;
mod seed;
mod symmetric;

pub use cpu::Cpu;
pub(crate) use cpu::cpu_name;
pub(crate) use engine::{Engine, Finished};
pub use pool::MAX_THREADS;
pub(crate) use pool::Pool;
pub use progress::Progress;
pub(crate) use progress::{Callback, Forecast, Watcher};
pub use projection::Projection;
pub(crate) use projection::project;
pub use published::{Confirmation, Published};
pub(crate) use seed::random_seed;
pub use symmetric::Symmetric;
pub(crate) use symmetric::count_symmetric;
