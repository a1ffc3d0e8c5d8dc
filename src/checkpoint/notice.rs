//! What a user should hear about their checkpoints.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::Trust;
use crate::error::{FileProblem, name_units, shown};

/// Something that happened to a run or its checkpoint. It displays as a sentence for the user.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("q10.ckpt");
/// use nqueens::{Counter, Notice};
///
/// Counter::new(10).checkpoint(&path).run()?;
/// let mut resumed = false;
/// Counter::new(10).checkpoint(&path).on_notice(|notice| resumed |= matches!(notice, Notice::Resumed { .. })).run()?;
/// assert!(resumed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are as their variant describes")]
pub enum Notice {
    /// The run goes on from `done` of `total` units.
    #[non_exhaustive]
    Resumed { path: PathBuf, done: u64, total: u64 },
    /// The run has begun an automatic checkpoint.
    #[non_exhaustive]
    Saving { path: PathBuf },
    /// The run stopped early, and the file holds `done` of `total` units, `new` from this run.
    /// If it has `moved`, it is not the file that the same settings would resume from.
    #[non_exhaustive]
    Saved { path: PathBuf, done: u64, total: u64, new: u64, moved: bool },
    /// A finished automatic checkpoint is kept as evidence.
    #[non_exhaustive]
    Kept { path: PathBuf },
    /// Some `records` were skipped, from the `first_line` on.
    #[non_exhaustive]
    Damaged { path: PathBuf, records: u64, first_line: u64 },
    /// The file system has no locks, so a second process is noticed only once it writes.
    #[non_exhaustive]
    NoLocks { path: PathBuf },
    /// The file system cannot sync, so a power cut may take more than the last seconds.
    #[non_exhaustive]
    NoSync { path: PathBuf },
    /// The automatic checkpoint cannot be used, and the count goes on without it. If writing
    /// failed, that is tried again.
    #[non_exhaustive]
    NotSaving { reason: String },
    /// The file was deleted or changed during the run, and holds all the work again.
    #[non_exhaustive]
    Rewritten { path: PathBuf },
    /// The file can no longer be used, so all the work is now saved at this path.
    #[non_exhaustive]
    Moved { path: PathBuf, reason: String },
    /// The longest unit is expected to take more than the time limit, and would never be saved.
    #[non_exhaustive]
    UnitTooLong { unit: Duration },
    /// The count takes smaller pieces, which are slower, to stay within these `bytes`.
    #[non_exhaustive]
    SmallerPieces { bytes: u64 },
    /// Only these `threads` fit in memory, of those that were `wanted`.
    #[non_exhaustive]
    FewerThreads { threads: usize, wanted: usize },
    /// One of several devices has failed, and the others take its units.
    #[non_exhaustive]
    DeviceLost { reason: String },
    /// This device did not answer after a stop, so its last units are not saved.
    #[non_exhaustive]
    DeviceSilent { device: String },
    /// A device cannot be opened, and the next is tried.
    #[non_exhaustive]
    PassedOver { reason: String },
    /// A step in preparing a device, such as one of its tuning.
    #[non_exhaustive]
    Preparing { news: String },
    /// The run was stopped before the CPU had counted any of this device's units again.
    #[non_exhaustive]
    Unchecked { device: String },
    /// These units rest on one run, from which a dropped run or a damaged line differs. They are suspect.
    #[non_exhaustive]
    DropErases { units: Vec<u64> },
    /// This device was caught in an error, so it is not used.
    #[non_exhaustive]
    LeftOut { device: String },
    /// Every device is left out, and so little is left that the CPU counts it.
    CpuTakesOver,
    /// The CPU counts this many units again: to check devices, or to settle a doubt.
    #[non_exhaustive]
    Recounting { units: u64 },
    /// The disk is full, so the file's last units gave way to the record of an error.
    #[non_exhaustive]
    MadeRoom { path: PathBuf },
    /// An error could not be recorded in a file, which has this new name so that nothing trusts it.
    #[non_exhaustive]
    SetAside { path: PathBuf },
    /// A file that was read now records an error that was found in it.
    #[non_exhaustive]
    Marked { path: PathBuf },
    /// Such a file could not be changed.
    #[non_exhaustive]
    NotMarked { reason: String },
}

impl Notice {
    pub(crate) fn of_drops(trust: &Trust) -> Option<Self> {
        let units = trust.units_to_audit();
        (!units.is_empty()).then_some(Self::DropErases { units })
    }

    /// Whether something is amiss.
    pub fn is_warning(&self) -> bool {
        !matches!(
            self,
            Self::Resumed { .. }
                | Self::Saving { .. }
                | Self::Saved { .. }
                | Self::Kept { .. }
                | Self::SmallerPieces { .. }
                | Self::Recounting { .. }
                | Self::Marked { .. }
                | Self::Preparing { .. }
        )
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resumed { path, done, total } => {
                write!(formatter, "resumed from {} with {done} of {total} units done", shown(path))
            }
            Self::Saving { path } => write!(formatter, "saving progress to {}", shown(path)),
            Self::Saved { path, done, total, .. } => {
                write!(formatter, "saved {done} of {total} units in {}", shown(path))
            }
            Self::Kept { path } => {
                write!(formatter, "kept {} for status and audit", shown(path))
            }
            Self::Damaged { path, records: 1, first_line } => write!(
                formatter,
                "{}: skipped the damaged record on line {first_line}; any unit that this leaves missing or in doubt is to be counted again",
                shown(path)
            ),
            Self::Damaged { path, records, first_line } => write!(
                formatter,
                "{}: skipped {records} damaged records from line {first_line} on; any unit that this leaves missing or in doubt is to be counted again",
                shown(path)
            ),
            Self::NoLocks { path } => write!(
                formatter,
                "{} cannot be locked on this file system; give it to one process at a time",
                shown(path)
            ),
            Self::NoSync { path } => write!(
                formatter,
                "{} cannot be synced on this file system, so a power cut may lose more than its last lines",
                shown(path)
            ),
            Self::NotSaving { reason } => write!(formatter, "counting on without saving: {reason}"),
            Self::Rewritten { path } => write!(
                formatter,
                "{} was deleted or changed during the run; the work is written to it again",
                shown(path)
            ),
            Self::Moved { path, reason } => {
                write!(formatter, "{reason}; all the work is now saved in {}", shown(path))
            }
            Self::UnitTooLong { unit } => {
                let (length, name) = if unit.as_secs() < 7200 { (1.0, "s") } else { (3600.0, "h") };
                write!(
                    formatter,
                    "a unit can take {:.1} {name} or more, which is longer than the time limit, and only finished units are saved; allow more time",
                    unit.as_secs_f64() / length
                )
            }
            Self::SmallerPieces { bytes } => {
                write!(
                    formatter,
                    "taking smaller pieces, to stay within {} MB",
                    bytes.div_ceil(1_000_000)
                )
            }
            Self::Unchecked { device } => write!(
                formatter,
                "this run stopped before the CPU had checked a unit of {device}; the next run will"
            ),
            Self::DropErases { units } => write!(
                formatter,
                "a dropped run or a damaged line differs on {}, which is suspect until a second run confirms it",
                name_units(units),
            ),
            Self::LeftOut { device } => {
                write!(formatter, "{device} was caught in an error in this count, and is left out")
            }
            Self::CpuTakesOver => {
                write!(formatter, "no device is left, so the CPU counts the rest")
            }
            Self::Recounting { units: 1 } => write!(formatter, "the CPU recounts 1 unit"),
            Self::Recounting { units } => write!(formatter, "the CPU recounts {units} units"),
            Self::MadeRoom { path } => write!(
                formatter,
                "{} cannot grow, so its last units gave way to the record of the error",
                shown(path)
            ),
            Self::SetAside { path } => write!(formatter, "{}", FileProblem::SetAside.at(path)),
            Self::Marked { path } => write!(formatter, "recorded the error in {}", shown(path)),
            Self::NotMarked { reason } => write!(
                formatter,
                "{reason}\nthat file does not record its error, so merge it only with this audit's checkpoint"
            ),
            Self::DeviceLost { reason } => {
                write!(formatter, "{reason}\nthe other devices take its units")
            }
            Self::DeviceSilent { device } => write!(
                formatter,
                "{device} did not answer after the stop, so its last units are not saved; if that recurs, check the card and its driver"
            ),
            Self::PassedOver { reason } => {
                write!(formatter, "{reason}\nthat device is passed over")
            }
            Self::Preparing { news } => formatter.write_str(news),
            Self::FewerThreads { threads, wanted } => {
                write!(formatter, "the memory has room for only {threads} of {wanted} threads")
            }
        }
    }
}
