//! Counting a plan's units: its workers, each on threads of its own.

use std::cell::RefCell;
use std::iter::repeat_n;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::Event;
use super::backlog::Backlog;
use super::checks::Checks;
use super::counting::Counting;
use super::pool::Pool;
use super::{Fast, Fit, Plain, Profile, Search, Worker};
use crate::error::Error;
use crate::method::Plan;
use crate::search::SimdLevel;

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
        for (worker, &Profile { threads, segments_at_once, .. }) in profiles.iter().enumerate() {
            duties.extend(repeat_n(Duty::Count { worker }, segments_at_once));
            duties.extend(repeat_n(Duty::Steal { worker }, threads - segments_at_once));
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

    pub(crate) fn segments_at_once(&self) -> usize {
        self.profiles.iter().map(|profile| profile.segments_at_once).sum()
    }

    /// The names of the devices among the workers.
    pub(crate) fn devices(&self) -> Vec<String> {
        let devices = self.profiles.iter().filter_map(|profile| profile.search.device());
        devices.map(|device| device.name.clone()).collect()
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn worker(&self, place: usize) -> &dyn Worker {
        &*self.workers[place]
    }

    /// The workers that have given up on a call to their driver.
    pub(crate) fn hung(&self) -> impl Iterator<Item = usize> {
        (0..self.workers.len()).filter(|&worker| self.workers[worker].has_hung())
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

    /// The modelled cost from a cold start at this unit until it is saved, on the slowest worker.
    pub(super) fn cost_until_saved(&self, unit: u64) -> f64 {
        let units = self.workers.iter().map(|worker| worker.segment(unit).until_saved).max();
        self.plan.cost(unit) * units.unwrap_or(1) as f64
    }

    /// Counts `units` in order, until they are done or `watch` breaks.
    ///
    /// # Errors
    ///
    /// That of a worker which gave a wrong result, or the last one's if they all fail. `watch`
    /// has then had every unit that was finished.
    pub(crate) fn count(
        &self,
        units: &[u64],
        mut watch: impl FnMut(Vec<Event>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (backlog, mut outcome) = (Backlog::new(&self.plan, units, &self.workers), Ok(()));
        let checks = self.checker.as_ref().map(|cpu| (Checks::new(self.workers.len()), cpu));
        self.pool.run_on_each(
            |thread, stop, give| match (self.duties[thread], &checks) {
                (Duty::Count { worker }, _) => {
                    let checks = checks.as_ref().map(|it| &it.0);
                    let provisional = RefCell::default();
                    Counting {
                        plan: &self.plan,
                        workers: &self.workers,
                        worker,
                        backlog: &backlog,
                        checks,
                        provisional,
                        stop,
                        give,
                    }
                    .run();
                }
                (Duty::Check, Some((checks, cpu))) => {
                    checks.serve(cpu, stop, |check| give(Ok(Event::Checked(check))));
                }
                _ => {}
            },
            |results| {
                let mut keep = |error: Error| {
                    if !outcome.as_ref().is_err_and(Error::is_wrong_result) {
                        outcome = Err(error);
                    }
                };
                let events = results.into_iter().flat_map(|it| it.map_err(&mut keep));
                watch(events.collect())?;
                // Once the backlog is done, no further unit can come up for a check.
                let is_over =
                    |(checks, _): &(Checks, _)| backlog.is_done() && checks.has_reached_all();
                if outcome.is_err() || checks.as_ref().is_some_and(is_over) {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        );
        outcome
    }
}
