//! Working through units, and saving each. Counts and audits share it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::crew::Crew;
use super::evidence;
use super::hardware::{Hardware, Kernels};
use super::settings::Settings;
use crate::checkpoint::{Entry, Header, Notice, Record, Ruling, RunInfo, Saver, Shard};
use crate::error::Error;
use crate::run::{Engine, Event, Forecast, Progress};
use crate::worker::Search;

pub(super) struct Runner<'s, 'a> {
    pub(super) settings: &'s mut Settings<'a>,
    pub(super) hardware: Hardware,
    pub(super) saver: Saver,
    start: Instant,
    /// The time of the runs that it goes on from, if there are any.
    pub(super) resumed: Option<Duration>,
    /// The time of its own runs so far, and their units.
    pub(super) elapsed: Duration,
    new_units: u64,
    has_begun: bool,
    /// Where the last error that it saw is recorded.
    pub(super) evidence: Option<PathBuf>,
}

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
    pub(super) earlier: Option<&'a Ruling>,
}

impl<'s, 'a> Runner<'s, 'a> {
    /// Reads the job's own file. `start` is when the job began.
    pub(super) fn open(
        settings: &'s mut Settings<'a>,
        hardware: Hardware,
        header: Header,
        start: Instant,
    ) -> Result<Self, Error> {
        let mut saver = Saver::open(&settings.destination, header, settings.time_limit.is_some())?;
        settings.tell(saver.notices());
        let resumed = saver.records().has_begun().then(|| saver.records().elapsed());
        Ok(Self {
            settings,
            hardware,
            saver,
            start,
            resumed,
            elapsed: Duration::ZERO,
            new_units: 0,
            has_begun: false,
            evidence: None,
        })
    }

    /// What the same settings resume from.
    pub(super) fn place(&self) -> Option<PathBuf> {
        self.folder().or_else(|| self.saver.path())
    }

    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.settings.destination.folder().map(PathBuf::from)
    }

    /// As [`Hardware::engine`]. A device that fails its self-test is recorded as caught, unless this
    /// is a new count, where it can have done no work yet.
    pub(super) fn engine(
        &mut self,
        kernels: Kernels,
        ruling: &Ruling,
        units: &[u64],
    ) -> Result<Engine, Error> {
        let engine = self.hardware.engine(self.settings, kernels, (ruling, units));
        let shard = self.saver.records().header.shard;
        let is_new =
            ruling.records().runs.is_empty() && shard == Shard::WHOLE && self.folder().is_none();
        if let Some(info) = self.hardware.caught.take().filter(|_| !is_new) {
            self.saver.record_fault(&RunInfo {
                shard: Some(shard),
                label: self.settings.label.clone(),
                ..info
            });
            self.settings.tell(self.saver.notices());
        }
        engine
    }

    /// Tells once what the job goes on from.
    pub(super) fn announce(&mut self, done: u64, total: u64) {
        if !std::mem::replace(&mut self.has_begun, true) {
            let path = self.resumed.and(self.place());
            self.settings.tell(path.map(|path| Notice::Resumed { path, done, total }));
        }
    }

    /// Makes the engine's runs.
    pub(super) fn run(&mut self, engine: &Engine, task: Task<'_>) -> Result<(), Error> {
        let Task { describe, warnings, units, saved, total, later, earlier } = task;
        let label =
            |info: RunInfo| RunInfo { label: self.settings.label.clone(), ..describe(info) };
        let infos = Crew::infos(engine).map(label).collect();
        let crew = Crew::new(engine, self.saver.begin(infos, warnings)?);
        self.announce(saved, total);
        let setup = if self.elapsed.is_zero() { self.start.elapsed() } else { Duration::ZERO };
        let mut pass =
            Pass { engine, crew, earlier, finished: 0, faults: Vec::new(), has_errors: false };
        let (mut forecast, mut limit_to_warn_of) =
            (Forecast::new(engine, units), self.settings.time_limit);
        let (time_earlier, mut written) =
            (self.resumed.unwrap_or_default().saturating_add(self.elapsed), Ok(()));
        let counted = engine.count(units, |events| {
            forecast.add(&events);
            let own = forecast.progress();
            let records = events
                .into_iter()
                .flat_map(|it| pass.records(it, self, setup + own.elapsed))
                .collect();
            // After a failure the records are still kept in memory, in case they tell of an error.
            written = std::mem::replace(&mut written, Ok(()))
                .and(self.saver.save(records, setup + own.elapsed));
            if std::mem::take(&mut pass.has_errors) {
                self.evidence = self.saver.secure_errors();
            }
            self.settings.tell(self.saver.notices());
            let unit = forecast.longest_unit();
            self.settings.tell(
                limit_to_warn_of
                    .take_if(|limit| unit > *limit)
                    .map(|_| Notice::UnitTooLong { unit }),
            );
            let done = total.saturating_sub(units.len() as u64 + later) + own.done;
            let elapsed = time_earlier.saturating_add(setup + own.elapsed);
            self.settings.watcher.report(Progress { done, total, elapsed, ..own })?;
            let is_late =
                self.settings.time_limit.is_some_and(|limit| self.start.elapsed() >= limit);
            if written.is_err() || pass.crew.differs() || is_late {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });

        let (Pass { crew, finished, faults, .. }, elapsed) =
            (pass, setup + forecast.progress().elapsed);
        (self.elapsed, self.new_units) = (self.elapsed + elapsed, self.new_units + finished);
        // A fault is written once more, and last, where a reader of the folder looks for it.
        let written = written
            .and_then(|()| self.saver.save(faults, elapsed))
            .and_then(|()| self.saver.end(elapsed));
        let mut ended =
            crew.difference(self.folder().or(self.evidence.clone())).and(match counted {
                Err(error) if !error.is_wrong_result() => written.and(Err(error)),
                counted => counted.and(written),
            });
        if !crew.differs() && finished < units.len() as u64 {
            let is_wrong = ended.as_ref().is_err_and(Error::is_wrong_result);
            self.settings.tell(crew.unchecked().filter(|_| !is_wrong));
            let stop = self.stop((saved + finished).min(total), total);
            ended = ended.and(Err(stop));
        }
        self.settings.tell(self.saver.notices());
        ended
    }

    /// Sees that a job which has stopped early can be resumed, and tells where.
    fn stop(&mut self, done: u64, total: u64) -> Error {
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
}

/// One engine's way through a task.
struct Pass<'a> {
    engine: &'a Engine,
    crew: Crew<'a>,
    earlier: Option<&'a Ruling>,
    finished: u64,
    faults: Vec<Record>,
    /// Whether records that tell of an error are yet to be secured.
    has_errors: bool,
}

impl Pass<'_> {
    /// What to save of an event.
    fn records(
        &mut self,
        event: Event,
        runner: &mut Runner<'_, '_>,
        elapsed: Duration,
    ) -> Vec<Record> {
        let record = |entry: Entry| Record::Unit(entry, elapsed);
        match event {
            Event::Provisional(_) => Vec::new(),
            Event::Finished { worker, unit } => {
                let entry = self.crew.finished(worker, unit);
                let rivals =
                    self.earlier.map_or(Vec::new(), |ruling| evidence::rivals(ruling, entry));
                let is_plain = self.engine.profiles[worker].search == Search::Plain;
                self.finished += 1;
                self.has_errors |= !rivals.is_empty();
                evidence::objections(entry, is_plain, &rivals)
                    .into_iter()
                    .chain([record(entry)])
                    .collect()
            }
            Event::Checked(check) => {
                self.has_errors |= check.claim != check.recount.subtotal;
                self.crew.checked(check).into_iter().map(record).collect()
            }
            Event::Lost { worker, error } => {
                runner.settings.tell([Notice::DeviceLost { reason: error.to_string() }]);
                vec![runner.saver.end_early(self.crew.runs[worker], elapsed)]
            }
            Event::Caught { worker } => {
                let fault = Record::Fault(self.crew.runs[worker]);
                self.has_errors = true;
                self.faults.push(fault.clone());
                vec![fault]
            }
        }
    }
}
