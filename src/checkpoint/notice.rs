//! What a user should hear about their checkpoints.

use std::fmt;
use std::path::PathBuf;

/// Something that happened to a checkpoint. It displays as a sentence for the user.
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
    #[non_exhaustive]
    Saved { path: PathBuf, done: u64, total: u64, new: u64 },
    /// A finished automatic checkpoint is kept as evidence.
    #[non_exhaustive]
    Kept { path: PathBuf },
    /// So many records were skipped, the first on this line.
    #[non_exhaustive]
    Damaged { path: PathBuf, records: u64, first_line: u64 },
    /// The file system has no locks, so a second process would not be noticed.
    #[non_exhaustive]
    NoLocks { path: PathBuf },
    /// The automatic checkpoint cannot be used, and the count goes on without it.
    #[non_exhaustive]
    NotSaving { reason: String },
}

impl Notice {
    /// Whether something is amiss.
    pub fn is_warning(&self) -> bool {
        matches!(self, Self::Damaged { .. } | Self::NoLocks { .. } | Self::NotSaving { .. })
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resumed { path, done, total } => write!(
                formatter,
                "resumed from {} with {done} of {total} units done",
                path.display()
            ),
            Self::Saving { path } => write!(formatter, "saving progress to {}", path.display()),
            Self::Saved { path, done, total, .. } => {
                write!(formatter, "saved {done} of {total} units in {}", path.display())
            }
            Self::Kept { path } => {
                write!(formatter, "kept {} for status and audit", path.display())
            }
            Self::Damaged { path, records: 1, first_line } => write!(
                formatter,
                "{}: skipped the damaged record on line {first_line}; a unit that only it held is to be counted again",
                path.display()
            ),
            Self::Damaged { path, records, first_line } => write!(
                formatter,
                "{}: skipped {records} damaged records from line {first_line} on; units that only they held are to be counted again",
                path.display()
            ),
            Self::NoLocks { path } => write!(
                formatter,
                "{} cannot be locked on this file system; give it to one process at a time",
                path.display()
            ),
            Self::NotSaving { reason } => write!(formatter, "counting on without saving: {reason}"),
        }
    }
}
