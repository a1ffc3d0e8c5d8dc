//! How far a run has come, and how long the rest will take.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Finished;
use super::clock::Clock;
use crate::method::Plan;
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

/// Projects a run's length from the time that its finished units took for their modelled cost.
pub(crate) struct Forecast<'a> {
    plan: &'a Plan,
    clock: Clock,
    threads: usize,
    total: u64,
    total_cost: f64,
    greatest_cost: f64,
    done: u64,
    done_cost: f64,
    thread_time: Duration,
}

impl<'a> Forecast<'a> {
    pub(crate) fn new(plan: &'a Plan, units: &[u64], threads: usize) -> Self {
        let costs = units.iter().map(|&unit| plan.cost(unit));
        let (total_cost, greatest_cost) =
            costs.fold((0.0, 0.0), |(total, greatest), cost| (total + cost, cost.max(greatest)));
        Self {
            plan,
            clock: Clock::start(),
            threads,
            total: units.len() as u64,
            total_cost,
            greatest_cost,
            done: 0,
            done_cost: 0.0,
            thread_time: Duration::ZERO,
        }
    }

    /// Call it often, even with none.
    pub(crate) fn add(&mut self, finished: &[Finished]) {
        self.clock.tick();
        for Finished { unit, during, .. } in finished {
            self.done += 1;
            self.done_cost += self.plan.cost(*unit);
            self.thread_time += self.clock.awake(during);
        }
    }

    /// Seconds for each unit of cost. Not a number until a unit is done.
    fn pace(&self) -> f64 {
        self.thread_time.as_secs_f64() / self.done_cost
    }

    /// The longest unit's time: at a fast core's pace until there is a fair sample of this one's.
    pub(crate) fn longest_unit(&self) -> Duration {
        const FAIR_SAMPLE: u64 = 8;
        let pace = if self.done < FAIR_SAMPLE { 1.0 } else { self.pace() };
        Duration::try_from_secs_f64(self.greatest_cost * pace).unwrap_or_default()
    }

    pub(crate) fn progress(&self) -> Progress {
        let elapsed = self.clock.elapsed();
        // Scaling the threads' time, not the clock's, gives credit for the units in flight.
        let whole = self.pace() * self.total_cost / self.threads as f64;
        let remaining = if self.done == self.total {
            Some(Duration::ZERO)
        } else {
            Duration::try_from_secs_f64(whole).ok().map(|whole| whole.saturating_sub(elapsed))
        };
        Progress { done: self.done, total: self.total, elapsed, remaining }
    }
}
