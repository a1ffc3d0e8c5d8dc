//! A job, and the files that it reads before it opens any device.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::settings::Settings;
use crate::checkpoint::{Folder, Header, Held, Notice, Records, Saver, Shard, Subject};
use crate::engine::Fit;
use crate::error::Error;
use crate::method::Plan;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Real,
    /// It locks and writes nothing.
    DryRun,
}

/// A count or an audit at work.
pub(super) struct Job<'a> {
    pub(super) settings: Settings<'a>,
    pub(super) plan: Arc<Plan>,
    pub(super) saver: Saver,
    pub(super) mode: Mode,
    /// The lengths of the checkpoints that it holds: its own and those it was given, and its folder's.
    file_bytes: u64,
    folder_bytes: Option<u64>,
    pub(super) start: Instant,
    /// The time of the runs that it goes on from, if there are any.
    pub(super) resumed: Option<Duration>,
    /// The time of its own runs so far, and their units.
    pub(super) elapsed: Duration,
    pub(super) new_units: u64,
    has_announced: bool,
    pub(super) has_told_of_memory: bool,
    /// Where the last error that it saw is recorded.
    pub(super) evidence: Option<PathBuf>,
}

impl<'a> Job<'a> {
    /// Reads the job's own file, if that fits in memory beside other files of `other_bytes`.
    pub(super) fn open(
        mut settings: Settings<'a>,
        (plan, shard): (Arc<Plan>, Shard),
        other_bytes: u64,
        (mode, start): (Mode, Instant),
    ) -> Result<Self, Error> {
        let (header, destination) =
            (Header { subject: Subject::of(&plan), shard }, &settings.destination);
        let file_bytes = other_bytes + destination.bytes(&header.subject);
        settings.hardware.fit(&plan, &[], Fit::bytes_for_files(&plan, file_bytes))?;
        let mut saver = match mode {
            Mode::Real => Saver::open(destination, header, settings.time_limit.is_some())?,
            Mode::DryRun => Saver::peek(destination, header)?,
        };
        settings.tell(saver.notices());
        Ok(Self {
            resumed: saver.records().has_begun().then(|| saver.records().elapsed()),
            settings,
            plan,
            saver,
            mode,
            file_bytes,
            folder_bytes: None,
            start,
            elapsed: Duration::ZERO,
            new_units: 0,
            has_announced: false,
            has_told_of_memory: false,
            evidence: None,
        })
    }

    /// Reads these `files` of its folder. They take the place of any that it has read before.
    pub(super) fn read_folder(&mut self, files: &[PathBuf]) -> Result<Records, Error> {
        let expect_room = |bytes: u64| {
            let bytes = Fit::bytes_for_files(&self.plan, self.file_bytes + bytes);
            self.settings.hardware.fit(&self.plan, &[], bytes).map(drop)
        };
        let Folder { records, bytes, damage } =
            Folder::read(files, &self.saver.records().header, &expect_room)?;
        if self.folder_bytes.replace(bytes).is_none() {
            self.settings.tell(damage);
        }
        Ok(records)
    }

    /// The memory that its records take.
    pub(super) fn bytes_for_files(&self) -> u64 {
        Fit::bytes_for_files(&self.plan, self.file_bytes + self.folder_bytes.unwrap_or(0))
    }

    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.settings.destination.folder().map(PathBuf::from)
    }

    /// What the same settings resume from.
    pub(super) fn place(&self) -> Option<PathBuf> {
        self.folder().or_else(|| self.saver.path())
    }

    /// Tells once what the job goes on from.
    pub(super) fn announce(&mut self, done: u64, total: u64) {
        if !std::mem::replace(&mut self.has_announced, true) {
            let path = self.resumed.and(self.place());
            self.settings.tell(path.map(|path| Notice::Resumed { path, done, total }));
        }
    }

    /// Ends a job that is done. The rest is as for [`Held::new`].
    pub(super) fn hold(self, modelled_seconds: f64, shows_an_error: bool) -> (Held, Settings<'a>) {
        (Held::new(self.saver, modelled_seconds, shows_an_error), self.settings)
    }
}
