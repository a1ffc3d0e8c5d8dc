//! How far a run has come, and the caller's way to stop it.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::search::CancelToken;

/// How far some work has come.
///
/// ```
/// let mut done = 0;
/// let count = nqueens::Counter::new(10).on_progress(|progress| done = progress.done).run()?;
/// assert_eq!(done, count.run.units);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The units that are finished.
    pub done: u64,
    /// The units in all.
    pub total: u64,
    /// The time spent so far, with that of any runs that were resumed, less any suspension.
    pub elapsed: Duration,
    /// An estimate of the time left, once there is something to go by.
    pub remaining: Option<Duration>,
}

impl Progress {
    /// For work whose parts take about equally long.
    pub(crate) fn at_even_pace(done: u64, total: u64, elapsed: Duration) -> Self {
        let left = elapsed.as_secs_f64() * total.saturating_sub(done) as f64 / done as f64;
        let remaining = if done >= total {
            Some(Duration::ZERO)
        } else {
            Duration::try_from_secs_f64(left).ok()
        };
        Self { done, total, elapsed, remaining }
    }
}

pub(crate) type Callback<'a, T> = Box<dyn FnMut(&T) + 'a>;

/// The caller's ways to follow and to stop some work.
#[derive(Default)]
pub(crate) struct Watcher<'a> {
    pub(crate) on_progress: Option<Callback<'a, Progress>>,
    pub(crate) cancel: CancelToken,
}

impl Watcher<'_> {
    /// Breaks once the work is cancelled.
    pub(crate) fn report(&mut self, progress: Progress) -> ControlFlow<()> {
        if let Some(on_progress) = &mut self.on_progress {
            on_progress(&progress);
        }
        if self.cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
