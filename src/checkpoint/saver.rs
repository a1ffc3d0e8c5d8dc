//! Saving one run: to the file that the user named, or by itself to a state folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::destination::resumable;
use super::format::{Entry, Header, Record, RunId, RunInfo, Seal};
use super::journal::Journal;
use super::{Destination, Ledger, Notice};
use crate::error::Error;
use crate::run::Finished;

/// A shorter run is not worth an automatic file.
const SAVE_AFTER: Duration = Duration::from_secs(30);
/// A longer count's automatic file is worth keeping for an audit.
const KEEP_AFTER: Duration = Duration::from_secs(600);

enum State {
    Off,
    /// An automatic file that is not made yet.
    Waiting(PathBuf),
    Open(Journal),
}

/// Trouble with a named file is an error. Trouble with an automatic one is only a notice.
pub(crate) struct Saver<'a> {
    state: State,
    is_automatic: bool,
    header: Header,
    seal: Seal,
    run: RunId,
    start: Instant,
    unwritten: String,
    tell: &'a mut dyn FnMut(Notice),
}

impl<'a> Saver<'a> {
    /// Also returns what earlier runs have saved.
    pub(crate) fn open(
        destination: &Destination,
        header: Header,
        (info, start): (&RunInfo, Instant),
        tell: &'a mut dyn FnMut(Notice),
    ) -> Result<(Self, Ledger), Error> {
        let mut saver = Self {
            state: destination.path(&header.job).map_or(State::Off, State::Waiting),
            is_automatic: matches!(destination, Destination::Automatic(_)),
            seal: Seal::of(&header.job),
            header,
            run: RunId::new(),
            start,
            unwritten: String::new(),
            tell,
        };
        saver.push(&Record::Run { run: saver.run, details: info.to_string() });
        let mut earlier = None;
        saver.attempt(|saver| {
            earlier = saver.resume()?;
            Ok(())
        })?;
        let earlier = earlier.unwrap_or_else(|| Ledger::new(saver.header.clone()));
        Ok((saver, earlier))
    }

    fn resume(&mut self) -> Result<Option<Ledger>, Error> {
        let State::Waiting(path) = &self.state else { return Ok(None) };
        let path = &path.clone();
        if self.is_automatic && !path.exists() {
            return Ok(None);
        }
        let (mut journal, earlier) = Journal::open(path, self.tell)?;
        let earlier = resumable(earlier, &self.header, path)?;
        let (done, total) = earlier.progress();
        if self.is_automatic && done == total {
            // Its run died at the very end. A count is never answered from such a file.
            self.retire(&journal, true)?;
            return Ok(None);
        }
        journal.begin(&self.header)?;
        if earlier.has_begun() {
            (self.tell)(Notice::Resumed { path: path.clone(), done, total });
        }
        self.state = State::Open(journal);
        Ok(Some(earlier))
    }

    /// Saves newly finished units. Call it often, even with none.
    pub(crate) fn save(&mut self, finished: &[Finished]) -> Result<(), Error> {
        let elapsed = self.start.elapsed();
        for &Finished { unit, subtotal, .. } in finished {
            self.push(&Record::Unit(Entry { unit, subtotal, run: self.run }, elapsed));
        }
        self.attempt(|saver| {
            if elapsed >= SAVE_AFTER
                && let Some(path) = saver.create()?
            {
                (saver.tell)(Notice::Saving { path });
            }
            saver.write()
        })
    }

    /// Ends a run that stopped early, with `done` of `total` units, `new` of them its own.
    pub(crate) fn stop(
        mut self,
        (done, total): (u64, u64),
        new: u64,
        even_if_empty: bool,
    ) -> Result<(), Error> {
        self.attempt(|saver| {
            saver.close(new > 0 || even_if_empty)?;
            if let State::Open(journal) = &saver.state {
                (saver.tell)(Notice::Saved { path: journal.path.clone(), done, total, new });
            }
            Ok(())
        })
    }

    /// Ends a run that finished its count after `total_elapsed` in all.
    pub(crate) fn finish(
        mut self,
        total_elapsed: Duration,
        is_mismatch: bool,
    ) -> Result<(), Error> {
        let keep = is_mismatch || total_elapsed > KEEP_AFTER;
        self.attempt(|saver| {
            saver.close(keep)?;
            match std::mem::replace(&mut saver.state, State::Off) {
                State::Open(journal) if saver.is_automatic => saver.retire(&journal, keep),
                _ => Ok(()),
            }
        })
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let Err(error) = step(self) else { return Ok(()) };
        self.state = State::Off;
        if !self.is_automatic {
            return Err(error);
        }
        (self.tell)(Notice::NotSaving { reason: error.to_string() });
        Ok(())
    }

    fn push(&mut self, record: &Record) {
        if !matches!(self.state, State::Off) {
            self.seal.push_line(&mut self.unwritten, record);
        }
    }

    /// Makes the automatic file, if that is still to do.
    fn create(&mut self) -> Result<Option<PathBuf>, Error> {
        let State::Waiting(path) = &self.state else { return Ok(None) };
        let path = path.clone();
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        // An identical run may have left records here since we began. They do no harm.
        let (mut journal, earlier) = Journal::open(&path, self.tell)?;
        resumable(earlier, &self.header, &path)?;
        journal.begin(&self.header)?;
        self.state = State::Open(journal);
        Ok(Some(path))
    }

    fn write(&mut self) -> Result<(), Error> {
        if let State::Open(journal) = &mut self.state {
            journal.append(&self.unwritten)?;
            self.unwritten.clear();
        }
        Ok(())
    }

    fn close(&mut self, create: bool) -> Result<(), Error> {
        if create {
            self.create()?;
        }
        self.push(&Record::Stop(self.run, self.start.elapsed()));
        self.write()?;
        if let State::Open(journal) = &mut self.state { journal.sync() } else { Ok(()) }
    }

    /// Takes a finished automatic file out of the way of the next count, while it is locked.
    fn retire(&mut self, journal: &Journal, keep: bool) -> Result<(), Error> {
        let path: &Path = &journal.path;
        if !keep {
            return fs::remove_file(path).map_err(Error::io(path));
        }
        let kept = path.with_extension(format!("finished-{}.ckpt", RunId::new()));
        fs::rename(path, &kept).map_err(Error::io(path))?;
        (self.tell)(Notice::Kept { path: kept });
        Ok(())
    }
}
