//! Running a plan on rayon.

mod checks;
mod clock;
mod counting;
mod engine;
mod event;
mod pool;
mod progress;
mod projection;
mod provisional;
mod published;
mod queue;
mod seed;
mod stints;
mod symmetric;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use checks::Check;
pub(crate) use clock::{Clock, cpu_time};
pub(crate) use engine::Engine;
pub(crate) use event::Event;
pub(crate) use pool::Pool;
pub use progress::Progress;
pub(crate) use progress::{Callback, Forecast, Watcher, fair_sample};
pub use projection::Projection;
pub(crate) use projection::{DEFAULT_SAMPLE_TIME, project};
pub use published::{Confirmation, Published};
pub(crate) use seed::random_seed;
pub(crate) use stints::Stints;
pub use symmetric::Symmetric;
pub(crate) use symmetric::count_symmetric;
pub use verdict::Verdict;
