//! Working through units, and saving each. Counts and audits share it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::crew::Crew;
use super::record::{Entry, Record, RunInfo};
use super::{Notice, Saver};
use crate::error::Error;
use crate::run::{Engine, Event, Forecast, Progress, Watcher};

pub(crate) struct Driver<'a, 'w> {
    pub(crate) saver: Saver,
    pub(crate) watcher: &'a mut Watcher<'w>,
    pub(crate) on_notice: &'a mut dyn FnMut(&Notice),
    pub(crate) start: Instant,
    pub(crate) time_limit: Option<Duration>,
    /// The time of its own runs so far.
    pub(crate) elapsed: Duration,
}

/// What an engine is to do.
pub(crate) struct Task<'a> {
    /// Adds what only the caller knows to what each worker's run says of itself.
    pub(crate) describe: &'a dyn Fn(RunInfo) -> RunInfo,
    /// Records to save first.
    pub(crate) warnings: Vec<Record>,
    pub(crate) units: &'a [u64],
    /// The units that earlier runs have done.
    pub(crate) done: u64,
}

impl Driver<'_, '_> {
    /// Makes the engine's runs. `object` sees each subtotal, and gives the records to save before it.
    pub(crate) fn run(
        &mut self,
        engine: &Engine,
        Task { describe, warnings, units, done }: Task<'_>,
        object: impl Fn(Entry) -> Vec<Record>,
    ) -> Result<(), Error> {
        let Self { saver, watcher, on_notice, start, time_limit, elapsed: own_earlier } = self;
        let (total, time_earlier) = (done + units.len() as u64, saver.records().elapsed());
        let infos = Crew::infos(engine).map(describe).collect();
        let mut crew = Crew::new(engine, saver.begin(infos, warnings, (done, total))?);

        let mut forecast = Forecast::new(engine, units);
        let setup = if own_earlier.is_zero() { start.elapsed() } else { Duration::ZERO };
        let (mut limit_to_warn_of, mut saved) = (*time_limit, Ok(()));
        let counted = engine.count(units, |events| {
            forecast.add(&events);
            let (own, mut records) = (forecast.progress(), Vec::new());
            let record = |entry: Entry| {
                object(entry).into_iter().chain([Record::Unit(entry, setup + own.elapsed)])
            };
            for event in events {
                match event {
                    Event::Finished { worker, unit } => {
                        records.extend(record(crew.finished(worker, unit)))
                    }
                    Event::Checked(check) => {
                        records.extend(crew.checked(check).into_iter().flat_map(record))
                    }
                    Event::Lost { worker, error } => {
                        records.push(saver.end_early(crew.runs[worker], setup + own.elapsed));
                        on_notice(&Notice::DeviceLost { reason: error.to_string() });
                    }
                }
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
            if saved.is_err()
                || crew.differs()
                || time_limit.is_some_and(|limit| start.elapsed() >= limit)
            {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });

        let (new, elapsed) = (forecast.progress().done, setup + forecast.progress().elapsed);
        *own_earlier += elapsed;
        let mut ended = saved.and_then(|()| saver.end(elapsed));
        crew.unchecked().for_each(|notice| on_notice(&notice));
        if crew.differs() {
            saver.create();
            ended = ended.and(crew.difference(saver.path()));
        } else if done + new < total {
            let is_cancelled = watcher.cancel.is_cancelled();
            if new > 0 || done > 0 || !is_cancelled && counted.is_ok() {
                saver.create();
            }
            saver.announce((done + new, total), new);
            let stop =
                if is_cancelled { Error::Cancelled } else { Error::TimeLimit { new_units: new } };
            ended = ended.and(counted).and(Err(stop));
        }
        saver.notices().iter().for_each(on_notice);
        ended
    }
}
