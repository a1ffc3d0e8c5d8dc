//! Checkpoints: their records, what can be trusted of those, and their files. Nothing here counts.
//!
//! Each part uses only those before it:
//!
//! - `record` has the records, and their lines, which `docs/checkpoint-format.md` defines;
//! - `ruling` is a pure function from a set of records to what can be trusted;
//! - `store` keeps records in files;
//! - `merge` reads any mix of those as a whole.

mod merge;
mod notice;
mod record;
mod ruling;
mod store;

pub use merge::Checkpoints;
pub use notice::Notice;
pub(crate) use record::{
    AuditInfo, AuditKey, Entry, Header, Job, Record, Records, RunId, RunInfo, board_text,
};
pub use record::{SeedSource, Shard};
pub use ruling::{AuditSummary, Independence, MissingShards, RunState, RunStatus, Status};
pub(crate) use ruling::{Ruling, Standing};
pub use store::Held;
#[cfg(test)]
pub(crate) use store::LARGEST_FILE_IN_TESTS;
pub(crate) use store::{Destination, Folder, Saver};
