//! Saving one run: to the file that the user named, or by itself to a state folder.
//!
//! Every record is also kept in memory. So whatever happens to the file, it can be written again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::destination::{of_this_shard, resumable};
use super::format::{Header, Record, RunId, RunInfo, unix_time};
use super::journal::{Journal, Upset, folder_of};
use super::lock::PATIENCE;
use super::{Destination, Ledger, Notice};
use crate::error::{Error, FileProblem};

/// A shorter run is not worth an automatic file.
const SAVE_AFTER: Duration = Duration::from_secs(30);
/// How often a run says that it is alive. One unit can take an hour.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(60);
/// How often an idle file is looked at. A busy one is looked at before every write.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How often a run writes its file again at the end, before it gives up.
const LAST_ATTEMPTS: usize = 3;

/// Trouble with a named file is an error. Trouble with an automatic one is only a notice.
#[derive(Debug)]
pub(crate) struct Saver {
    /// Where the file belongs. `None` if nothing is saved.
    home: Option<PathBuf>,
    /// `None` until an automatic file is made.
    journal: Option<Journal>,
    is_automatic: bool,
    /// What this run and those before it have saved.
    ledger: Ledger,
    run: RunId,
    checked: Instant,
    last_heartbeat: u64,
    notices: Vec<Notice>,
}

impl Saver {
    /// Reads what earlier runs have saved. Nothing is written before [`begin`](Self::begin).
    pub(crate) fn open(destination: &Destination, header: Header) -> Result<Self, Error> {
        let mut saver = Self {
            home: destination.path(&header.job.board, header.job.plan),
            journal: None,
            is_automatic: matches!(destination, Destination::Automatic { .. }),
            ledger: Ledger::new(header),
            run: RunId::new(),
            checked: Instant::now(),
            last_heartbeat: unix_time(),
            notices: Vec::new(),
        };
        saver.attempt(|saver, home| {
            if saver.is_automatic && !home.exists() {
                return Ok(());
            }
            let tell = &mut |notice| saver.notices.push(notice);
            let (journal, earlier) = Journal::open(home, PATIENCE, tell)?;
            let earlier = resumable(earlier, &saver.ledger.header, home)?;
            saver.journal = Some(journal);
            if destination.may_answer_from(&earlier) {
                saver.ledger = earlier;
            } else {
                saver.retire(true);
            }
            Ok(())
        })?;
        Ok(saver)
    }

    /// What earlier runs have saved. It may be changed until the run begins.
    pub(crate) fn earlier(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    /// Starts the run's own records, with `done` of `total` units behind it.
    pub(crate) fn begin(&mut self, info: &RunInfo, (done, total): (u64, u64)) -> Result<(), Error> {
        if self.ledger.has_begun() {
            self.notices.extend(self.path().map(|path| Notice::Resumed { path, done, total }));
        }
        let verdicts: Vec<Record> = self.ledger.verdicts().collect();
        let run = Record::Run { run: self.run, details: info.to_string() };
        self.attempt(|saver, home| {
            if let Some(journal) = &mut saver.journal {
                journal.begin(&saver.ledger.header)?;
            }
            saver.record(home, verdicts.into_iter().chain([run]).collect())
        })
    }

    pub(super) fn run(&self) -> RunId {
        self.run
    }

    /// Call it often, even with no records.
    pub(super) fn save(
        &mut self,
        mut records: Vec<Record>,
        elapsed: Duration,
    ) -> Result<(), Error> {
        self.attempt(|saver, home| {
            records.extend(saver.heartbeat(elapsed));
            saver.record(home, records)?;
            if saver.journal.is_none() && elapsed >= SAVE_AFTER {
                saver.restore(home)?;
                saver.notices.extend(saver.path().map(|path| Notice::Saving { path }));
            }
            Ok(())
        })
    }

    /// Ends the run. If there is a file, it has then been read back.
    pub(crate) fn end(&mut self, elapsed: Duration) -> Result<(), Error> {
        self.attempt(|saver, home| {
            let heartbeat = saver.heartbeat(elapsed);
            saver.record(
                home,
                heartbeat.into_iter().chain([Record::Stop(saver.run, elapsed)]).collect(),
            )?;
            if saver.journal.is_some() { saver.secure(home) } else { Ok(()) }
        })
    }

    /// Makes the automatic file of a run that has ended without one.
    pub(crate) fn create(&mut self) {
        if self.journal.is_none() {
            // Only an automatic file can be missing, and its trouble is a notice.
            let _ = self.attempt(Self::secure);
        }
    }

    /// Tells where a run that stopped early has left `done` of `total` units, `new` of them its own.
    pub(crate) fn announce(&mut self, (done, total): (u64, u64), new: u64) {
        let moved = self.path() != self.home;
        self.notices.extend(self.path().map(|path| Notice::Saved {
            path,
            done,
            total,
            new,
            moved,
        }));
    }

    /// Takes a finished automatic file out of the way of the next count, while it is locked.
    pub(super) fn retire(&mut self, keep: bool) {
        let Some(journal) = self.journal.take().filter(|_| self.is_automatic) else { return };
        let (path, is_ours) = (&journal.path, journal.upset().is_none());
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
        let Some(Err(error)) = self.home.clone().map(|home| step(self, &home)) else {
            return Ok(());
        };
        (self.home, self.journal) = (None, None);
        if !self.is_automatic {
            return Err(error);
        }
        self.notices.push(Notice::NotSaving { reason: error.to_string() });
        Ok(())
    }

    fn heartbeat(&mut self, elapsed: Duration) -> Option<Record> {
        let now = unix_time();
        (now.abs_diff(self.last_heartbeat) >= HEARTBEAT.as_secs()).then(|| {
            self.last_heartbeat = now;
            Record::Seen(self.run, elapsed, now)
        })
    }

    fn record(&mut self, home: &Path, records: Vec<Record>) -> Result<(), Error> {
        records.iter().for_each(|record| self.ledger.add(record.clone()));
        let Some(journal) = &mut self.journal else { return Ok(()) };
        if !records.is_empty() || self.checked.elapsed() >= CHECK_INTERVAL {
            self.checked = Instant::now();
            if let Some(upset) = journal.upset() {
                return self.recover(home, upset);
            }
        }
        journal.append(records)
    }

    fn recover(&mut self, home: &Path, upset: Upset) -> Result<(), Error> {
        let path = self.journal.take().map_or_else(|| home.to_owned(), |journal| journal.path);
        let restored = match upset {
            Upset::Lost => self.restore(&path),
            Upset::Shared => Err(FileProblem::ForeignWriter.at(&path)),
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
        let found = of_this_shard(found, &self.ledger.header, path)?;
        self.ledger.settle();
        journal.begin(&self.ledger.header)?;
        journal.append(self.ledger.records_beyond(&found))?;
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
        self.ledger.settle();
        for _ in 0..LAST_ATTEMPTS {
            if let Some(journal) = &mut self.journal {
                journal.sync()?;
                if journal.holds(&self.ledger) {
                    return Ok(());
                }
            }
            self.recover(home, Upset::Lost)?;
        }
        Err(FileProblem::ForeignWriter.at(home))
    }
}

#[cfg(test)]
mod tests {
    use super::super::format::Entry;
    use super::super::{Checkpoints, Job, Shard};
    use super::*;
    use crate::board::Board;
    use crate::method::{Plan, PlanId};

    #[test]
    fn an_automatic_file_appears_after_thirty_seconds_with_all_that_came_before() {
        let folder = tempfile::tempdir().unwrap();
        let plan = Plan::new(Board::new(8).unwrap(), PlanId::Rows { split: 1 }).unwrap();
        let (job, shard) = (Job::of(&plan), Shard::WHOLE);
        let destination = Destination::Automatic {
            folder: folder.path().into(),
            prefix: String::new(),
            held: false,
        };
        let mut saver = Saver::open(&destination, Header { job, shard }).unwrap();
        saver
            .begin(&RunInfo { search: "plain".into(), threads: 1, shard, more: Vec::new() }, (0, 4))
            .unwrap();
        let run = saver.run;
        let finished = |unit| vec![Record::Unit(Entry { unit, subtotal: 8, run }, Duration::ZERO)];

        saver.save(finished(0), Duration::from_secs(29)).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        saver.save(finished(1), Duration::from_secs(30)).unwrap();
        let [Notice::Saving { path }] = &saver.notices()[..] else { panic!("it did not say so") };
        assert_eq!(Checkpoints::read([path]).unwrap().status().units_done, 2);
    }
}
