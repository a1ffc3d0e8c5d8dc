//! Recounting saved units. The plain search, which shares no kernel with a count, has the last word.

mod execute;
mod sample;

use std::path::PathBuf;
use std::time::Duration;

use super::{Checkpoints, Destination, Independence, Notice, Shard};
use crate::device::Devices;
use crate::error::Error;
use crate::run::{Callback, Progress, Projection, Watcher};
use crate::search::CancelToken;

/// Sets up a recount of a random sample of units, of one unit of each run that the sample misses,
/// and of every unit on which runs disagree.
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
    sample: Option<u64>,
    seed: Option<u64>,
    units: Vec<u64>,
    threads: Option<usize>,
    is_fast: bool,
    devices: Option<Devices>,
    label: Option<String>,
    shard: Shard,
    destination: Destination,
    time_limit: Option<Duration>,
    sample_time: Option<Duration>,
    on_notice: Callback<'a, Notice>,
    watcher: Watcher<'a>,
}

/// What an [`Audit`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditReport {
    /// The seed of the sample.
    pub seed: u64,
    /// The units in the random sample.
    pub sampled: u64,
    /// Those of them that no earlier audit had recounted. A bound rests on these alone.
    pub fresh: u64,
    /// The units that were recounted: the sample, one of each run that it missed, the disputed ones
    /// and the ones asked for.
    pub recounted: u64,
    /// The units that have a subtotal in the files.
    pub saved: u64,
    /// The subtotals that were wrong, by unit.
    pub corrections: Vec<Correction>,
    /// With 95% confidence, at most this share of the saved units is wrong. It is 0 if all were
    /// recounted. `None` if no fresh unit was drawn, if this is one shard of an audit, or if a
    /// fault has turned up that may be in other units too.
    pub bad_share_bound: Option<f64>,
    /// The ids of the runs that this or an earlier audit has caught in an error, and whose other
    /// units have not all been counted again.
    pub suspect_runs: Vec<String>,
    /// The units on which runs still disagree, as when the two searches keep giving different
    /// subtotals here. An audit on another machine may settle them.
    pub disputed: Vec<u64>,
    /// What the recounts share with the count.
    pub independence: Independence,
}

/// A saved subtotal that differs from its recount.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Correction {
    /// The unit's number, from 0.
    pub unit: u64,
    /// What the file says.
    pub saved: u128,
    /// What the plain search says, and a fast count confirms.
    pub recounted: u128,
    /// The id of the run that saved it.
    pub run: String,
}

impl<'a> Audit<'a> {
    pub(super) fn new(checkpoints: &'a mut Checkpoints) -> Self {
        Self {
            checkpoints,
            sample: None,
            seed: None,
            shard: Shard::WHOLE,
            destination: Destination::Nowhere,
            time_limit: None,
            sample_time: None,
            on_notice: Box::new(|_| {}),
            units: Vec::new(),
            threads: None,
            is_fast: false,
            devices: None,
            label: None,
            watcher: Watcher::default(),
        }
    }

    /// How many units to draw. The default is 100, or none if a [`unit`](Self::unit) is named.
    pub fn sample(self, units: u64) -> Self {
        Self { sample: Some(units), ..self }
    }

    /// The same seed draws the same sample from the same units. The default is that of the
    /// checkpoint, or for a shard one that all shards share, or else a random one.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Also recounts this unit.
    pub fn unit(mut self, unit: u64) -> Self {
        self.units.push(unit);
        self
    }

    /// As [`Counter::threads`](crate::Counter::threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Recounts with the CPU's fast kernels, in about a hundredth of the time. That checks the hardware
    /// of a count, and the kernels only of one that a device made. A unit that differs still goes to
    /// the plain search.
    pub fn fast(self) -> Self {
        Self { is_fast: true, ..self }
    }

    /// As [`fast`](Self::fast), but on these devices.
    #[cfg(feature = "gpu")]
    pub fn devices(self, devices: Devices) -> Self {
        Self { devices: Some(devices), ..self.fast() }
    }

    /// As [`Counter::label`](crate::Counter::label).
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress).
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// As [`Counter::cancel_token`](crate::Counter::cancel_token).
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.watcher.cancel = token;
        self
    }

    /// Recounts only this part of the chosen units. Its checkpoint is its result.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Saves each recount to this file, and resumes from it. It merges with the count's files.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { destination: Destination::File(path.into()), ..self }
    }

    /// As [`Counter::auto_checkpoint`](crate::Counter::auto_checkpoint). The file is also kept if
    /// the audit corrects anything.
    pub fn auto_checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        let destination =
            Destination::Automatic { folder: folder.into(), prefix: String::new(), held: false };
        Self { destination, ..self }
    }

    /// As [`Counter::time_limit`](crate::Counter::time_limit).
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// As [`Counter::sample_time`](crate::Counter::sample_time).
    pub fn sample_time(self, time: Duration) -> Self {
        Self { sample_time: Some(time), ..self }
    }

    /// As [`Counter::on_notice`](crate::Counter::on_notice).
    pub fn on_notice(self, callback: impl FnMut(&Notice) + 'a) -> Self {
        Self { on_notice: Box::new(callback), ..self }
    }

    /// Recounts. A unit whose recount differs gets a third count, which decides who was wrong.
    ///
    /// # Errors
    ///
    /// If a named unit has no subtotal, a setting is impossible, the checkpoint cannot be used, or
    /// the audit is stopped.
    pub fn run(self) -> Result<AuditReport, Error> {
        self.recount()
    }

    /// As [`Counter::project`](crate::Counter::project), for what is left of the audit.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn project(self) -> Result<Projection, Error> {
        self.time_sample()
    }
}
