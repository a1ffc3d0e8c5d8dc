//! Checkpoints: their records, what can be trusted of those, and their files. Nothing here counts.
//!
//! Each part uses only those before it:
//!
//! - `record` has the records, and their lines, which `docs/checkpoint-format.md` defines;
//! - `trust` is a pure function from a set of records to what can be trusted;
//! - `store` keeps records in files;
//! - `merge` reads any mix of those as a whole.

mod merge;
mod notice;
mod record;
mod store;
mod trust;

pub use merge::Checkpoints;
pub use notice::Notice;
pub(crate) use record::{
    AuditInfo, AuditKey, Entry, Header, OPENCL, PLAIN, Record, Records, Role, RunId, RunInfo,
    Subject, board_text,
};
pub use record::{SeedSource, Shard};
pub use store::Held;
#[cfg(test)]
pub(crate) use store::LARGEST_FILE_IN_TESTS;
pub(crate) use store::{Destination, Folder, Saver};
pub use trust::{AuditSummary, Independence, MissingShards, RunState, RunStatus, Status};
pub(crate) use trust::{Standing, Trust};
