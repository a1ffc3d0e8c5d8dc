//! Running a plan on rayon.

mod engine;
mod pool;
mod progress;
mod projection;
mod published;

pub(crate) use engine::{Engine, Finished};
pub use pool::MAX_THREADS;
pub use progress::Progress;
pub(crate) use progress::{Forecast, Watcher};
pub use projection::Projection;
pub(crate) use projection::project;
pub use published::{Confirmation, Published};
