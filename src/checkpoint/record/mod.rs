//! What a checkpoint says. Nothing here decides what to believe, or touches a file.

mod anonymous;
mod damage;
mod format;
mod run;
mod set;
mod shard;

pub(super) use anonymous::is_numbered;
pub(super) use damage::salvage;
pub(super) use format::{BadHeader, Checksums, MAGIC};
pub(crate) use format::{Entry, Header, Record, RunId, Subject, board_text};
pub use run::SeedSource;
pub(crate) use run::{AuditInfo, AuditKey, OPENCL, PLAIN, Role, RunInfo};
pub(super) use run::{HEARTBEAT, LONGEST_SILENCE, RunRecord, unix_time};
pub(crate) use set::Records;
pub use shard::Shard;
