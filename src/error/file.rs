//! What can be wrong with a checkpoint file.

use std::io;

/// Why a checkpoint file cannot be used. The file is left as it was, or as it still resumes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The system refused to open, read or move it.
    #[error("{0}")]
    Io(#[source] io::Error),
    /// Saving failed, as on a full disk.
    #[error("cannot save: {0}; what is saved still resumes once that is mended")]
    Unwritable(#[source] io::Error),
    /// It is a pipe or a device, say.
    #[error("this is not a regular file; name a file")]
    NotAFile,
    /// It is some other kind of file.
    #[error("this is not a checkpoint; name a checkpoint, or a new file to start one")]
    NotACheckpoint,
    /// It is packed, as by xz or gzip.
    #[error("this file is compressed; unpack it first, as with 'xz -dk FILE.xz'")]
    Compressed,
    /// An editor has saved it as UTF-16.
    #[error("this is UTF-16 text; if it was a checkpoint, save it as UTF-8 again")]
    Utf16,
    /// Its first line is damaged.
    #[error("the first line is damaged; copy that line from a new checkpoint of the same count")]
    DamagedHeader,
    /// It has this later format.
    #[error("this checkpoint has format {0}, which needs a newer nqueens")]
    NewerFormat(u32),
    /// It has this plan, from a later release.
    #[error("this checkpoint has plan {0}, which needs a newer nqueens")]
    UnknownPlan(String),
    /// It has more than this many bytes.
    #[error("a checkpoint may have at most {0} bytes")]
    TooLarge(u64),
    /// It is of another board or plan.
    #[error("this checkpoint is of {found}, not {expected}; give each count its own files")]
    #[non_exhaustive]
    OtherJob {
        /// What the file is of.
        found: String,
        /// What was asked for.
        expected: String,
    },
    /// It is of another shard.
    #[error("this checkpoint is of {found}, not {expected}; ask for that, or name another file")]
    #[non_exhaustive]
    OtherShard {
        /// What the file is of.
        found: String,
        /// What was asked for.
        expected: String,
    },
    /// It was named as an audit's checkpoint, but holds a count or another audit.
    #[error(
        "this checkpoint is of a count, or of an audit with another seed, sample or shard; name a new file"
    )]
    OtherAudit,
    /// Another process is writing it.
    #[error("another process is using this checkpoint; let it end, or name another file")]
    InUse,
    /// Another process has written to it during the run, in spite of the lock.
    #[error("another process has written to this checkpoint during the run")]
    ForeignWriter,
    /// It would be overwritten with something that does not include it.
    #[error("this file exists and is not among the inputs; name a new file")]
    NotAnInput,
    /// It was renamed, since an error could not be recorded in it.
    #[error(
        "an error showed while the disk was full, and only this name tells of it; move the file out of its folder, and then audit that unit, or drop all runs of that run's device"
    )]
    SetAside,
    /// It is in the way of a file that is to be published.
    #[error("this file exists; remove it, or name another folder")]
    Exists,
}
