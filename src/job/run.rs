//! Working through units, and saving each; or timing a sample of them.

use std::ops::ControlFlow;
use std::time::Duration;

use super::open::Job;
use super::recorder::{Recorder, run_infos};
use crate::checkpoint::{Notice, Record, RunInfo, Trust};
use crate::engine::{self, Engine, Forecast, Progress, Projection};
use crate::error::Error;

/// What an engine is to do.
pub(super) struct Task<'a> {
    /// Adds what only the caller knows to what each worker's run says of itself.
    pub(super) describe: &'a dyn Fn(RunInfo) -> RunInfo,
    /// Records to save first.
    pub(super) warnings: Vec<Record>,
    pub(super) units: &'a [u64],
    /// The job's units that are saved already, and those that it has in all.
    pub(super) saved: u64,
    pub(super) total: u64,
    /// Those that are left for a later task.
    pub(super) later: u64,
    /// If the units are recounts, what they are compared with.
    pub(super) earlier: Option<&'a Trust>,
}

impl Job<'_> {
    /// Makes the engine's runs.
    pub(super) fn run(&mut self, engine: &Engine, task: Task<'_>) -> Result<(), Error> {
        let Task { describe, warnings, units, saved, total, later, earlier } = task;
        let label =
            |info: RunInfo| RunInfo { label: self.settings.label.clone(), ..describe(info) };
        let runs = self.saver.begin(run_infos(engine).map(label).collect(), warnings)?;
        let mut recorder = Recorder::new(engine, runs, earlier);
        self.announce(saved, total);
        let setup = if self.elapsed.is_zero() { self.start.elapsed() } else { Duration::ZERO };
        let time_earlier = self.resumed.unwrap_or_default().saturating_add(self.elapsed);
        let (mut forecast, mut limit_to_warn_of) =
            (Forecast::new(engine, units), self.settings.time_limit);
        let mut written = Ok(());
        let counted = engine.count(units, |events| {
            forecast.add(&events);
            let own = forecast.progress();
            let elapsed = setup + own.elapsed;
            let records = events
                .into_iter()
                .flat_map(|it| recorder.records(it, &mut self.saver, elapsed))
                .collect();
            // After a failure the records are still kept in memory, in case they tell of an error.
            written =
                std::mem::replace(&mut written, Ok(())).and(self.saver.save(records, elapsed));
            if std::mem::take(&mut recorder.has_errors) {
                self.evidence = self.saver.secure_errors();
            }
            self.settings.tell(recorder.notices.drain(..).chain(self.saver.notices()));
            let unit = forecast.longest_unit();
            self.settings.tell(
                limit_to_warn_of
                    .take_if(|limit| unit > *limit)
                    .map(|_| Notice::UnitTooLong { unit }),
            );
            let done = total.saturating_sub(units.len() as u64 + later) + own.done;
            let elapsed = time_earlier.saturating_add(elapsed);
            self.settings.watcher.report(Progress { done, total, elapsed, ..own })?;
            let is_late =
                self.settings.time_limit.is_some_and(|limit| self.start.elapsed() >= limit);
            if written.is_err() || recorder.differs() || is_late {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });

        let (finished, elapsed) = (recorder.finished, setup + forecast.progress().elapsed);
        (self.elapsed, self.new_units) = (self.elapsed + elapsed, self.new_units + finished);
        // A fault is written once more, and last, where a reader of the folder looks for it.
        let written = written
            .and_then(|()| self.saver.save(std::mem::take(&mut recorder.faults), elapsed))
            .and_then(|()| self.saver.end(elapsed));
        let mut ended =
            recorder.difference(self.folder().or(self.evidence.clone())).and(match counted {
                Err(error) if !error.is_wrong_result() => written.and(Err(error)),
                counted => counted.and(written),
            });
        if !recorder.differs() && finished < units.len() as u64 {
            let is_wrong = ended.as_ref().is_err_and(Error::is_wrong_result);
            self.settings.tell(recorder.unchecked().filter(|_| !is_wrong));
            if let (Ok(()), hung @ [_, ..]) = (&ended, &recorder.hung()[..]) {
                self.settings.tell(hung.iter().cloned());
                self.saver.create();
            }
            let stop = self.stop((saved + finished).min(total), total);
            ended = ended.and(Err(stop));
        }
        self.settings.tell(self.saver.notices());
        ended
    }

    /// Sees that a job which has stopped early can be resumed, and tells where.
    pub(super) fn stop(&mut self, done: u64, total: u64) -> Error {
        let (is_cancelled, new) = (self.settings.watcher.cancel.is_cancelled(), self.new_units);
        if done > 0 || !is_cancelled {
            self.saver.create();
        }
        self.settings.tell(self.saver.notices());
        let moved = self.saver.has_moved() && self.folder().is_none();
        self.settings.tell(self.saver.path().map(|path| Notice::Saved {
            path,
            done,
            total,
            new,
            moved,
        }));
        if is_cancelled { Error::Cancelled } else { Error::TimeLimit { new_units: new } }
    }

    /// Projects the engine's time for `units`, from a `share` of the job's time for samples.
    pub(super) fn project(
        &mut self,
        engine: &Engine,
        units: &[u64],
        share: f64,
    ) -> Result<Projection, Error> {
        let time =
            self.settings.sample_time.or((share < 1.0).then_some(engine::DEFAULT_SAMPLE_TIME));
        engine::project(
            engine,
            units,
            time.map(|time| time.mul_f64(share)),
            &mut self.settings.watcher,
        )
    }

    /// Warns if a unit would outlast the time limit.
    pub(super) fn judge(&mut self, projection: Projection) -> Projection {
        let unit =
            projection.unit_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let too_long =
            unit.filter(|&unit| self.settings.time_limit.is_some_and(|limit| unit > limit));
        self.settings.tell(too_long.map(|unit| Notice::UnitTooLong { unit }));
        projection
    }
}
