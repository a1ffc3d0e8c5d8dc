//! Counting a plan's units: its workers, each on threads of its own.

use std::cell::RefCell;
use std::iter::repeat_n;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::checks::{Check, Checks};
use super::pool::Pool;
use super::queue::Queue;
use crate::error::Error;
use crate::method::Plan;
use crate::search::{CancelToken, SimdLevel};
use crate::worker::{Fast, Finished, Fit, Halt, Plain, Profile, Search, Worker};

/// Something that has happened in a run. Workers go by their place in the engine.
#[derive(Debug)]
pub(crate) enum Event {
    Finished {
        worker: usize,
        unit: Finished,
    },
    Checked(Check),
    /// The worker has failed, and the others take its units.
    Lost {
        worker: usize,
        error: Error,
    },
}

impl Event {
    pub(crate) fn finished(&self) -> Option<&Finished> {
        if let Self::Finished { unit, .. } = self { Some(unit) } else { None }
    }
}

/// What one of the pool's threads does.
#[derive(Clone, Copy)]
pub(super) enum Duty {
    Count { worker: usize },
    Steal { worker: usize },
    Check,
}

pub(crate) struct Engine {
    pub(crate) pool: Pool,
    pub(crate) plan: Arc<Plan>,
    /// There is at least one.
    pub(super) workers: Vec<Box<dyn Worker>>,
    pub(crate) profiles: Vec<Profile>,
    /// It counts some of the workers' units again.
    pub(crate) checker: Option<Fast>,
    pub(super) duties: Vec<Duty>,
}

impl Engine {
    pub(crate) fn new(
        plan: &Arc<Plan>,
        workers: Vec<Box<dyn Worker>>,
        checker: Option<Fast>,
    ) -> Result<Self, Error> {
        let profiles = Vec::from_iter(workers.iter().map(|worker| worker.profile()));
        let mut duties = Vec::new();
        for (worker, &Profile { threads, stints_at_once, .. }) in profiles.iter().enumerate() {
            duties.extend(repeat_n(Duty::Count { worker }, stints_at_once));
            duties.extend(repeat_n(Duty::Steal { worker }, threads - stints_at_once));
        }
        duties.extend(checker.iter().flat_map(|cpu| repeat_n(Duty::Check, cpu.profile().threads)));
        let pool = Pool::new(Some(duties.len()))?;
        Ok(Self { pool, plan: Arc::clone(plan), workers, profiles, checker, duties })
    }

    pub(crate) fn fast(
        plan: &Arc<Plan>,
        fit: Fit,
        level: Option<SimdLevel>,
    ) -> Result<Self, Error> {
        Self::new(plan, vec![Box::new(Fast::new(plan, fit, level)?)], None)
    }

    pub(crate) fn plain(plan: &Arc<Plan>, threads: usize) -> Result<Self, Error> {
        Self::new(plan, vec![Box::new(Plain { plan: Arc::clone(plan), threads })], None)
    }

    pub(crate) fn stints_at_once(&self) -> usize {
        self.profiles.iter().map(|profile| profile.stints_at_once).sum()
    }

    /// The names of the devices among the workers.
    pub(crate) fn devices(&self) -> Vec<String> {
        let devices = self.profiles.iter().filter_map(|profile| profile.search.device());
        devices.map(|device| device.name.clone()).collect()
    }

    /// The vector level and the threads that keep the CPU busy, whether they count or check.
    pub(crate) fn cpu(&self) -> (SimdLevel, usize) {
        let checker = self.checker.as_ref().map(Fast::profile);
        match checker.as_ref().unwrap_or(&self.profiles[0]) {
            &Profile { search: Search::Fast(level), threads, .. } => (level, threads),
            &Profile { search: Search::Plain, threads, .. } => (SimdLevel::Scalar, threads),
            Profile { search: Search::Device(_), .. } => (SimdLevel::best(), 0),
        }
    }

    /// A device leaves small units to the CPU, and a check of one of those would show nothing.
    pub(crate) fn is_own_work(&self, worker: usize, unit: u64) -> bool {
        self.profiles[worker].search.device().is_none() || self.plan.suits_devices(unit)
    }

    /// The modelled cost from a cold start at this unit until it is saved, on the slowest worker.
    pub(super) fn cost_until_saved(&self, unit: u64) -> f64 {
        let units = self.workers.iter().map(|worker| worker.stint(unit).until_saved).max();
        self.plan.cost(unit) * units.unwrap_or(1) as f64
    }

    /// Counts `units` in order, until they are done or `watch` breaks.
    ///
    /// # Errors
    ///
    /// The last worker's, if they all fail. `watch` has then had every unit that was finished.
    pub(crate) fn count(
        &self,
        units: &[u64],
        mut watch: impl FnMut(Vec<Event>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (queue, mut outcome) = (Queue::new(&self.plan, units, &self.workers), Ok(()));
        let checks = self.checker.as_ref().map(|cpu| (Checks::new(self.workers.len()), cpu));
        self.pool.run_on_each(
            |thread, stop, give| match (self.duties[thread], &checks) {
                (Duty::Count { worker }, _) => {
                    self.work(worker, &queue, checks.as_ref().map(|it| &it.0), stop, give);
                }
                (Duty::Check, Some((checks, cpu))) => {
                    checks.serve(cpu, &self.plan, stop, |check| give(Ok(Event::Checked(check))));
                }
                _ => {}
            },
            |results| {
                let events = results.into_iter().flat_map(|it| it.map_err(|it| outcome = Err(it)));
                watch(events.collect())?;
                // Once the queue is done, no further unit can come up for a check.
                let is_over =
                    |(checks, _): &(Checks, _)| queue.is_done() && checks.has_reached_all();
                if outcome.is_err() || checks.as_ref().is_some_and(is_over) {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        );
        outcome
    }

    /// One thread's stints.
    fn work(
        &self,
        worker: usize,
        queue: &Queue<'_>,
        checks: Option<&Checks>,
        stop: &CancelToken,
        give: &dyn Fn(Result<Event, Error>),
    ) {
        while let Some(stint) = queue.draw(worker, stop) {
            let unfinished = RefCell::new(stint.clone());
            let outcome = self.workers[worker].count(&stint, stop, &|unit| {
                unfinished.borrow_mut().retain(|&other| other != unit.unit);
                queue.credit(worker, &unit);
                give(Ok(Event::Finished { worker, unit: unit.clone() }));
                if let Some(checks) = checks.filter(|_| self.is_own_work(worker, unit.unit)) {
                    checks.offer(worker, &unit);
                }
            });
            if let Err(Halt::Failed(error)) = outcome {
                match queue.lose(worker) {
                    Some(0) => give(Err(error)),
                    Some(_) => give(Ok(Event::Lost { worker, error })),
                    None => {}
                }
            }
            queue.settle(unfinished.into_inner());
        }
    }
}
