//! What a checkpoint says. Nothing here decides what to believe, or touches a file.

mod format;
mod run;
mod set;
mod shard;

pub(super) use format::{BadHeader, MAGIC, Seal};
pub(crate) use format::{Entry, Header, Job, Record, RunId, board_text};
pub(crate) use run::RunInfo;
pub use run::SeedSource;
pub(super) use run::{AuditInfo, AuditKey, HEARTBEAT, LONGEST_SILENCE, RunRecord, unix_time};
pub(crate) use set::Records;
pub use shard::Shard;
