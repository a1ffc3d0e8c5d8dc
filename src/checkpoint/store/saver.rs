//! Saving one run: to the file that the user named, or by itself to a state folder.
//!
//! Every record is also kept in memory. So whatever happens to the file, it can be written again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::destination::Destination;
use super::errors;
use super::journal::{Interference, Journal, folder_of};
use super::lock::PATIENCE;
use super::reader::of_this_shard;
use crate::checkpoint::Notice;
use crate::checkpoint::record::{HEARTBEAT, Header, Record, Records, RunId, RunInfo, unix_time};
use crate::error::{Error, FileProblem};

/// A shorter run is not worth an automatic file. One that cannot be written is tried again this often.
const SAVE_AFTER: Duration = Duration::from_secs(30);
/// How often an idle file is looked at. A busy one is looked at before every write.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How often a run writes its file again at the end, before it gives up.
const LAST_ATTEMPTS: usize = 3;

#[derive(Debug)]
pub(crate) struct Saver {
    /// Where the file belongs. `None` if nothing is saved.
    home: Option<PathBuf>,
    /// `None` until the file is made, and while it cannot be written.
    journal: Option<Journal>,
    /// The file that last held its records, even if it can no longer be written.
    last_file: Option<PathBuf>,
    is_automatic: bool,
    /// Whether failing to save is an error. An automatic file's is one only until a run with a time limit has begun.
    must_save: bool,
    has_failed: bool,
    has_warned_of_syncing: bool,
    /// The time within the run at which to make the automatic file.
    due: Duration,
    /// All that its runs have saved, and all that has been found in the file.
    records: Records,
    /// The runs that are at work, side by side.
    runs: Vec<RunId>,
    has_begun: bool,
    checked: Instant,
    last_heartbeat: u64,
    notices: Vec<Notice>,
}

impl Saver {
    /// Reads what earlier runs have saved. No file is made or written before [`begin`](Self::begin).
    /// A run that `will_stop` by itself would lose all its work without one.
    pub(crate) fn open(
        destination: &Destination,
        header: Header,
        will_stop: bool,
    ) -> Result<Self, Error> {
        let is_automatic = matches!(destination, Destination::Automatic { .. });
        if let Destination::File(path) = destination {
            folder_of(path).metadata().map_err(Error::io(path))?;
        }
        let (home, must_save) = (destination.home(&header), !is_automatic || will_stop);
        let mut saver =
            Self { home, is_automatic, must_save, ..Self::holding(Records::new(header)) };
        saver.attempt(|saver, home| {
            if !home.exists() {
                return Ok(());
            }
            let tell = &mut |notice| saver.notices.push(notice);
            let (journal, earlier) = Journal::open(home, PATIENCE, tell)?;
            let earlier = of_this_shard(earlier, &saver.records.header, home)?;
            saver.journal = Some(journal);
            if destination.may_resume(&earlier) {
                saver.records = earlier;
            } else {
                saver.retire(true);
            }
            Ok(())
        })?;
        // That file is another's, so it is not tried again.
        saver.home.take_if(|_| saver.has_failed);
        Ok(saver)
    }

    /// It holds what a run would resume from, and saves nothing.
    pub(crate) fn peek(destination: &Destination, header: Header) -> Result<Self, Error> {
        let mut notices = Vec::new();
        let records = destination.peek(&header, &mut |notice| notices.push(notice))?;
        Ok(Self { notices, ..Self::holding(records) })
    }

    fn holding(records: Records) -> Self {
        Self {
            home: None,
            journal: None,
            last_file: None,
            is_automatic: false,
            must_save: false,
            has_failed: false,
            has_warned_of_syncing: false,
            due: SAVE_AFTER,
            records,
            runs: Vec::new(),
            has_begun: false,
            checked: Instant::now(),
            last_heartbeat: unix_time(),
            notices: Vec::new(),
        }
    }

    pub(crate) fn records(&self) -> &Records {
        &self.records
    }

    /// Starts runs side by side, and saves the `warnings` first.
    pub(crate) fn begin(
        &mut self,
        infos: Vec<RunInfo>,
        warnings: Vec<Record>,
    ) -> Result<Vec<RunId>, Error> {
        let runs = Vec::from_iter(infos.iter().map(|_| RunId::new()));
        self.runs.clone_from(&runs);
        self.prepare_file()?;
        let details = runs.iter().zip(infos).map(|(&run, info)| {
            let beside = (run != runs[0]).then_some(runs[0]);
            Record::Run { run, details: RunInfo { beside, ..info }.to_string() }
        });
        // Each warning is written twice, so that the loss of one line clears no run.
        self.save([warnings.clone(), details.collect(), warnings].concat(), Duration::ZERO)?;
        self.must_save = !self.is_automatic;
        Ok(runs)
    }

    fn prepare_file(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_begun, true) {
            return Ok(());
        }
        self.attempt(|saver, home| match &mut saver.journal {
            Some(journal) => journal.begin(&saver.records.header),
            None if saver.must_save => saver.restore(home),
            None => Ok(()),
        })
    }

    /// Records a run whose device gave a wrong result before it could begin.
    pub(crate) fn record_fault(&mut self, info: &RunInfo) {
        let run = RunId::new();
        let records = [Record::Run { run, details: info.to_string() }, Record::Fault(run)];
        let records = [&records[..], &[Record::Stop(run, Duration::ZERO)], &records[1..]].concat();
        // What cannot be written is kept in memory, and the last step makes room for it.
        let _ = (self.prepare_file(), self.save(records, Duration::ZERO));
        self.secure_errors();
    }

    /// Call it often, even with no records.
    pub(crate) fn save(
        &mut self,
        mut records: Vec<Record>,
        elapsed: Duration,
    ) -> Result<(), Error> {
        let now = unix_time();
        if now.abs_diff(self.last_heartbeat) >= HEARTBEAT.as_secs() {
            self.last_heartbeat = now;
            records.extend(self.runs.iter().map(|&run| Record::Seen(run, elapsed, now)));
        }
        records.iter().for_each(|record| self.records.add(record.clone()));
        if self.journal.is_some() || elapsed < self.due {
            return self.attempt(|saver, home| saver.append(home, records));
        }
        self.due = elapsed + SAVE_AFTER;
        self.attempt(Self::restore)?;
        self.notices.extend(self.path().map(|path| Notice::Saving { path }));
        Ok(())
    }

    /// Call it once records that tell of an error have been given to [`save`](Self::save), whether or
    /// not that failed. It sees that they reach the disk, even a full one, and gives the file.
    pub(crate) fn secure_errors(&mut self) -> Option<PathBuf> {
        self.create();
        if self.journal.as_mut().is_some_and(|journal| journal.sync().is_ok()) {
            return self.path();
        }
        self.journal = None;
        let path = self.last_file.clone().filter(|path| path.is_file())?;
        let notice = errors::make_room(&path, &self.records)?;
        let is_recorded = matches!(notice, Notice::MadeRoom { .. });
        self.notices.push(notice);
        is_recorded.then_some(path)
    }

    /// Ends one run, while the others go on.
    pub(crate) fn end_early(&mut self, run: RunId, elapsed: Duration) -> Record {
        self.runs.retain(|&other| other != run);
        Record::Stop(run, elapsed)
    }

    /// Ends the runs. If there is a file, it has then been read back.
    pub(crate) fn end(&mut self, elapsed: Duration) -> Result<(), Error> {
        let stops = self.runs.drain(..).map(|run| Record::Stop(run, elapsed)).collect();
        self.save(stops, elapsed)?;
        if self.journal.is_some() || self.has_failed { self.attempt(Self::secure) } else { Ok(()) }
    }

    /// Makes the automatic file of a run that has ended without one.
    pub(crate) fn create(&mut self) {
        if self.journal.is_none() {
            // Only an automatic file is still to be made, and its trouble is a notice.
            let _ = self.attempt(Self::secure);
        }
    }

    /// Whether its file is not the one that the same settings would resume from.
    pub(crate) fn has_moved(&self) -> bool {
        self.path() != self.home
    }

    /// Takes a finished automatic file out of the way of the next count, while it is locked.
    pub(super) fn retire(&mut self, keep: bool) {
        self.last_file = None;
        let Some(journal) = self.journal.take().filter(|_| self.is_automatic) else { return };
        let (path, is_ours) = (&journal.path, journal.interference().is_none());
        let kept = path.with_extension(format!("finished-{}.ckpt", RunId::new()));
        let retired = match (is_ours, keep) {
            (false, _) => Ok(()),
            (true, false) => fs::remove_file(path),
            (true, true) => {
                fs::rename(path, &kept).map(|()| self.notices.push(Notice::Kept { path: kept }))
            }
        };
        let reason = retired.err().map(|error| Error::io(path)(error).to_string());
        self.notices.extend(reason.map(|reason| Notice::NotSaving { reason }));
    }

    /// The file that is being written.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.journal.as_ref().map(|journal| journal.path.clone())
    }

    /// What has happened since the last call.
    pub(crate) fn notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    fn attempt(
        &mut self,
        step: impl FnOnce(&mut Self, &Path) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(Err(error)) = self.home.clone().map(|home| step(self, &home)) {
            self.journal = None;
            if self.must_save {
                self.home = None;
                return Err(error);
            }
            if !std::mem::replace(&mut self.has_failed, true) {
                self.notices.push(Notice::NotSaving { reason: error.to_string() });
            }
        } else if let Some(journal) = &self.journal {
            self.has_failed = false;
            self.last_file = Some(journal.path.clone());
            if journal.cannot_sync && !std::mem::replace(&mut self.has_warned_of_syncing, true) {
                self.notices.push(Notice::NoSync { path: journal.path.clone() });
            }
        }
        Ok(())
    }

    fn append(&mut self, home: &Path, records: Vec<Record>) -> Result<(), Error> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        if !records.is_empty() || self.checked.elapsed() >= CHECK_INTERVAL {
            self.checked = Instant::now();
            if let Some(interference) = journal.interference() {
                return self.recover(home, interference);
            }
        }
        journal.append(records)
    }

    fn recover(&mut self, home: &Path, interference: Interference) -> Result<(), Error> {
        let path = self.journal.take().map_or_else(|| home.to_owned(), |journal| journal.path);
        let restored = match interference {
            Interference::Lost => self.restore(&path),
            Interference::Shared => Err(FileProblem::ForeignWriter.at(&path)),
        };
        match restored {
            Ok(()) => self.notices.push(Notice::Rewritten { path }),
            Err(error) => {
                let path = home.with_extension(format!("{}.ckpt", RunId::new()));
                self.restore(&path)?;
                self.notices.push(Notice::Moved { path, reason: error.to_string() });
            }
        }
        Ok(())
    }

    /// Goes on in the file at `path`, and adds what it lacks, unless it is another job's.
    fn restore(&mut self, path: &Path) -> Result<(), Error> {
        fs::create_dir_all(folder_of(path)).map_err(Error::io(folder_of(path)))?;
        let tell = &mut |notice| self.notices.push(notice);
        let (mut journal, found) = Journal::open(path, Duration::ZERO, tell)?;
        let lacking = self.records.exchange(of_this_shard(found, &self.records.header, path)?);
        journal.begin(&self.records.header)?;
        journal.append(lacking.iter())?;
        self.journal = Some(journal);
        Ok(())
    }

    /// Sees that everything is on disk: at home, if that is free by now.
    fn secure(&mut self, home: &Path) -> Result<(), Error> {
        if self.journal.is_none() {
            self.restore(home)?;
        } else if self.path().as_deref() != Some(home) && self.restore(home).is_ok() {
            self.notices.push(Notice::Rewritten { path: home.to_owned() });
        }
        for _ in 0..LAST_ATTEMPTS {
            if let Some(journal) = &mut self.journal {
                journal.sync()?;
                let found = journal
                    .read_back()
                    .filter(|found| found.header.subject == self.records.header.subject);
                if found.is_some_and(|found| self.records.exchange(found).entries.is_empty()) {
                    return Ok(());
                }
            }
            self.recover(home, Interference::Lost)?;
        }
        Err(FileProblem::ForeignWriter.at(home))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::checkpoint::record::Entry;
    use crate::checkpoint::{Checkpoints, Shard, Subject};
    use crate::method::{Plan, PlanId};

    /// Gives a function that finishes a unit at a given second of the run.
    fn automatic(folder: &Path) -> impl FnMut(u64, u64) -> Vec<Notice> + use<> {
        let plan = Plan::new(Board::new(8).unwrap(), PlanId::Rows { split: 1 }).unwrap();
        let destination = Destination::automatic(folder.into());
        let mut saver = Saver::open(
            &destination,
            Header { subject: Subject::of(&plan), shard: Shard::WHOLE },
            false,
        )
        .unwrap();
        let run = saver.begin(vec![RunInfo::default()], Vec::new()).unwrap()[0];
        move |unit, seconds| {
            let finished = Record::Unit(Entry { unit, subtotal: 8, run }, Duration::ZERO);
            saver.save(vec![finished], Duration::from_secs(seconds)).unwrap();
            saver.notices()
        }
    }

    fn units_saved(notices: &[Notice]) -> u64 {
        let [Notice::Saving { path }] = notices else { panic!("{notices:?}") };
        Checkpoints::read([path]).unwrap().status().units_done
    }

    #[test]
    fn an_automatic_file_appears_after_thirty_seconds_with_all_that_came_before() {
        let folder = tempfile::tempdir().unwrap();
        let mut finish = automatic(folder.path());
        assert_eq!((finish(0, 29), folder.path().read_dir().unwrap().count()), (vec![], 0));
        assert_eq!(units_saved(&finish(1, 30)), 2);
    }

    #[test]
    fn an_automatic_file_that_cannot_be_written_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let state = folder.path().join("state");
        let mut finish = automatic(&state);
        fs::write(&state, "in the way").unwrap();
        assert!(matches!(finish(0, 30)[..], [Notice::NotSaving { .. }]));
        assert_eq!(finish(1, 60), []);
        fs::remove_file(&state).unwrap();
        assert_eq!(units_saved(&finish(2, 90)), 3);
    }
}
