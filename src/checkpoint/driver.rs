//! Working through units, and saving each. Counts and audits share it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::format::{Entry, Record, RunInfo};
use super::{Notice, Saver};
use crate::error::Error;
use crate::method::Plan;
use crate::run::{Engine, Finished, Forecast, Progress, Watcher};

pub(crate) struct Driver<'a, 'w> {
    pub(crate) engine: &'a Engine,
    pub(crate) plan: &'a Plan,
    pub(crate) saver: &'a mut Saver,
    pub(crate) watcher: &'a mut Watcher<'w>,
    pub(crate) on_notice: &'a mut dyn FnMut(&Notice),
    pub(crate) start: Instant,
    pub(crate) time_limit: Option<Duration>,
}

impl Driver<'_, '_> {
    /// Counts `units`, after `done` that earlier runs have, and returns the time that this took.
    /// `judge` sees each subtotal, and gives the records to save before it.
    pub(crate) fn run(
        self,
        info: &RunInfo,
        units: &[u64],
        done: u64,
        mut judge: impl FnMut(Entry) -> Vec<Record>,
    ) -> Result<Duration, Error> {
        let Self { engine, plan, saver, watcher, on_notice, start, time_limit } = self;
        let (total, time_earlier) = (done + units.len() as u64, saver.earlier().elapsed());
        saver.begin(info, (done, total))?;

        let mut forecast = Forecast::new(plan, units, engine.units_at_once(plan));
        let (setup, mut limit_to_warn_of, mut saved) = (start.elapsed(), time_limit, Ok(()));
        engine.count(plan, units, |finished| {
            forecast.add(&finished);
            let (own, mut records) = (forecast.progress(), Vec::new());
            for Finished { unit, subtotal, .. } in finished {
                let entry = Entry { unit, subtotal, run: saver.run() };
                records.extend(
                    judge(entry).into_iter().chain([Record::Unit(entry, setup + own.elapsed)]),
                );
            }
            if saved.is_ok() {
                saved = saver.save(records, setup + own.elapsed);
            }
            saver.notices().iter().for_each(&mut *on_notice);
            let unit = forecast.longest_unit();
            if limit_to_warn_of.take_if(|limit| unit > *limit).is_some() {
                on_notice(&Notice::UnitTooLong { unit });
            }
            let elapsed = time_earlier.saturating_add(setup + own.elapsed);
            watcher.report(Progress { done: done + own.done, total, elapsed, ..own })?;
            if saved.is_err() || time_limit.is_some_and(|limit| start.elapsed() >= limit) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });

        let (new, elapsed) = (forecast.progress().done, setup + forecast.progress().elapsed);
        let mut ended = saved.and_then(|()| saver.end(elapsed));
        if done + new < total {
            let is_cancelled = watcher.cancel.is_cancelled();
            if new > 0 || !is_cancelled {
                saver.create();
            }
            saver.announce((done + new, total), new);
            ended = ended.and(Err(if is_cancelled {
                Error::Cancelled
            } else {
                Error::TimeLimit { new_units: new }
            }));
        }
        saver.notices().iter().for_each(on_notice);
        ended.map(|()| elapsed)
    }
}
