//! Setting up an audit.

use std::path::PathBuf;
use std::time::Duration;

use super::AuditReport;
use super::execute;
use super::request::Request;
use crate::checkpoint::{Checkpoints, Destination, Notice, Shard};
#[cfg(feature = "gpu")]
use crate::device::Devices;
use crate::engine::Threads;
use crate::engine::{Progress, Projection};
use crate::error::Error;
use crate::job::settings::Settings;
use crate::search::CancelToken;

/// Sets up a recount of a random sample of units, and of every unit on which runs disagree. Fast
/// kernels also recount each unit that is in doubt, and one of each run that nothing has confirmed.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("q12.ckpt");
/// nqueens::Counter::new(12).checkpoint(&path).run()?;
/// let report = nqueens::Checkpoints::read([&path])?.audit().sample(30).seed(1).run()?;
/// assert!(report.corrections.is_empty());
/// assert!(report.bad_share_bound.unwrap() < 0.1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "an audit does nothing until it is run"]
pub struct Audit<'a> {
    checkpoints: &'a mut Checkpoints,
    request: Request,
    settings: Settings<'a>,
}

impl Checkpoints {
    /// Sets up a recount of some units. Its corrections are made here, not in the files.
    pub fn audit(&mut self) -> Audit<'_> {
        Audit {
            checkpoints: self,
            request: Request {
                sample: None,
                seed: None,
                units: Vec::new(),
                is_fast: false,
                shard: Shard::WHOLE,
            },
            settings: Settings::default(),
        }
    }
}

impl<'a> Audit<'a> {
    /// How many units to draw. The default is 100, or none if a [`unit`](Self::unit) is named.
    pub fn sample(mut self, units: u64) -> Self {
        self.request.sample = Some(units);
        self
    }

    /// The same seed draws the same sample from the same units. The default is that of the
    /// checkpoint, or else a random one. Each shard then draws its own, for its own part of the units.
    pub fn seed(mut self, seed: u64) -> Self {
        self.request.seed = Some(seed);
        self
    }

    /// Also recounts this unit.
    pub fn unit(mut self, unit: u64) -> Self {
        self.request.units.push(unit);
        self
    }

    /// As [`Counter::threads`](crate::Counter::threads).
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.hardware.threads = Some(Threads::UpTo(threads));
        self
    }

    /// As [`Counter::memory`](crate::Counter::memory).
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.hardware.memory = Some(bytes);
        self
    }

    /// Recounts with the CPU's fast kernels, in about a hundredth of the time. That checks the hardware
    /// of a count, and the kernels only of one that a device made. A unit that differs still goes to
    /// the plain search.
    pub fn fast(mut self) -> Self {
        self.request.is_fast = true;
        self
    }

    /// As [`fast`](Self::fast), but on these devices.
    #[cfg(feature = "gpu")]
    pub fn devices(mut self, devices: Devices) -> Self {
        self.settings.hardware.devices = Some(Box::new(devices));
        self.fast()
    }

    /// As [`Counter::label`](crate::Counter::label).
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.settings.label = Some(label.into());
        self
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress).
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.settings.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// As [`Counter::cancel_token`](crate::Counter::cancel_token).
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.settings.watcher.cancel = token;
        self
    }

    /// Recounts only this part of the chosen units. Its checkpoint is its result.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.request.shard = shard;
        self
    }

    /// Saves each recount to this file, and resumes from it. It merges with the count's files.
    ///
    /// A folder is taken as by [`Counter::checkpoint`](crate::Counter::checkpoint). The audit goes on with
    /// an unfinished one there that has the same settings, and otherwise begins a new one.
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.destination = Destination::named(path.into());
        self
    }

    /// As [`Counter::auto_checkpoint`](crate::Counter::auto_checkpoint). The file is also kept if
    /// the audit corrects anything.
    pub fn auto_checkpoint(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.destination = Destination::automatic(folder.into());
        self
    }

    /// As [`Counter::time_limit`](crate::Counter::time_limit).
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// As [`Counter::sample_time`](crate::Counter::sample_time).
    pub fn sample_time(mut self, time: Duration) -> Self {
        self.settings.sample_time = Some(time);
        self
    }

    /// As [`Counter::on_notice`](crate::Counter::on_notice).
    pub fn on_notice(mut self, callback: impl FnMut(&Notice) + 'a) -> Self {
        self.settings.on_notice = Some(Box::new(callback));
        self
    }

    /// Recounts. A unit whose recount differs gets a third count, which decides who was wrong.
    ///
    /// # Errors
    ///
    /// If a named unit has no subtotal, a setting is impossible, the checkpoint cannot be used, or
    /// the audit is stopped.
    pub fn run(self) -> Result<AuditReport, Error> {
        execute::recount(self.checkpoints, &self.request, self.settings)
    }

    /// As [`Counter::project`](crate::Counter::project), for what is left of the audit.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn project(self) -> Result<Projection, Error> {
        execute::project(self.checkpoints, &self.request, self.settings)
    }
}
