//! A command's link to its user while it works: notes, progress and signals.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use nqueens::{CancelToken, Checkpoints, Error, Notice, Progress};

use super::meter::Meter;
use super::signals::Signals;
use super::{human, tell, warn};
use crate::exit::Exit;

#[derive(Default)]
pub struct Monitor {
    quiet: bool,
    signals: Signals,
    token: CancelToken,
    meter: RefCell<Option<Meter>>,
    saved: RefCell<Option<Notice>>,
    verdict: Cell<Exit>,
}

/// Clears the bar when the work that it was for lets go of its callback.
struct MeterInUse<'a>(&'a Monitor);

impl Drop for MeterInUse<'_> {
    fn drop(&mut self) {
        self.0.meter.take();
    }
}

impl Monitor {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, ..Self::default() }
    }

    /// Tells the user something that `--quiet` silences.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            tell(message);
        }
    }

    /// Sets the exit status. Call it before writing the result, so that a closed pipe cannot turn a
    /// no into a yes.
    pub fn decide(&self, exit: Exit) {
        self.verdict.set(exit);
    }

    /// The status that was decided, or else that all is well.
    pub fn verdict(&self) -> Exit {
        self.verdict.get()
    }

    /// From now on a signal cancels the [`token`](Self::token), by way of the
    /// [`meter`](Self::meter), instead of ending the program.
    pub fn catch_signals(&self) -> io::Result<()> {
        self.signals.catch()
    }

    pub fn token(&self) -> CancelToken {
        self.token.clone()
    }

    pub fn signal(&self) -> Option<Exit> {
        self.signals.caught()
    }

    /// A progress callback. `noun` is what it counts, in the plural.
    pub fn meter(&self, label: String, noun: &'static str) -> impl FnMut(&Progress) + '_ {
        self.meter.replace((!self.quiet).then(|| Meter::new(label, noun)));
        let in_use = MeterInUse(self);
        move |progress| {
            let MeterInUse(monitor) = &in_use;
            if monitor.signal().is_some() {
                monitor.token.cancel();
            }
            if let Some(meter) = &mut *monitor.meter.borrow_mut() {
                meter.show(progress);
            }
        }
    }

    pub fn notice(&self, notice: &Notice) {
        let say = || match notice {
            Notice::Saved { .. } => drop(self.saved.replace(Some(notice.clone()))),
            Notice::Resumed { .. } => tell(notice),
            _ if notice.is_warning() => warn(notice),
            _ => self.note(notice),
        };
        self.without_bar(say);
    }

    /// Hides the bar while `write` runs.
    pub fn without_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*self.meter.borrow() {
            Some(meter) => meter.suspend(write),
            None => write(),
        }
    }

    /// Says how to go on if `work` was stopped. Any other error stays one.
    pub fn stopped(&self, work: &str, error: anyhow::Error) -> anyhow::Result<Exit> {
        let (exit, how) = match (error.downcast_ref(), self.signal()) {
            (Some(Error::Cancelled), Some(exit)) => (exit, "stopped"),
            (Some(Error::TimeLimit { new_units, .. }), _) => {
                if *new_units == 0 {
                    warn("no unit finished within the time limit; allow more time");
                }
                (Exit::Unfinished, "stopped at the time limit")
            }
            _ => {
                let is_caught = matches!(
                    error.downcast_ref(),
                    Some(Error::SelfTest { .. } | Error::DeviceNoise { .. })
                );
                match self.saved.take() {
                    Some(Notice::Saved { path, .. }) if is_caught => tell(format_args!(
                        "{work}: {} records the fault; the same command goes on without that device, and counts its units again",
                        human::path(&path)
                    )),
                    Some(saved) => {
                        tell(format_args!("{work}: {saved}; the same command continues"))
                    }
                    None => {}
                }
                return Err(error);
            }
        };
        match self.saved.take() {
            Some(saved) => {
                let option = match &saved {
                    Notice::Saved { path, moved: true, .. } => {
                        format!(" with --checkpoint {}", human::path(path))
                    }
                    _ => String::new(),
                };
                tell(format_args!(
                    "{work}: {how}; {saved}\nto continue, run the same command again{option}"
                ));
            }
            None => self.note(format_args!("{work}: {how}; nothing is saved")),
        }
        Ok(exit)
    }

    pub fn read_checkpoints(
        &self,
        files: &[PathBuf],
        memory: Option<u64>,
    ) -> Result<Checkpoints, Error> {
        Checkpoints::read_within(files, memory).inspect(|checkpoints| {
            checkpoints.notices().iter().for_each(|notice| self.notice(notice))
        })
    }

    pub fn write_checkpoints(&self, checkpoints: &Checkpoints, path: &Path) -> Result<(), Error> {
        checkpoints.write(path)?.iter().for_each(|notice| self.notice(notice));
        self.note(format_args!("wrote {}", human::path(path)));
        Ok(())
    }
}
