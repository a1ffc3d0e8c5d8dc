//! Checkpoint files: saving and resuming a count, and merging and auditing the results.
//!
//! `docs/checkpoint-format.md` defines the format.

mod audit;
mod destination;
mod driver;
mod format;
mod held;
mod journal;
mod ledger;
mod lock;
mod merge;
mod missing;
mod notice;
mod output;
mod reader;
mod run_record;
mod runs;
mod saver;
mod shard;
mod status;

pub use audit::{Audit, AuditReport, AuditSummary, Correction};
pub(crate) use destination::Destination;
pub(crate) use driver::Driver;
pub(crate) use format::{Header, Job, RunInfo, board_text};
pub use held::Held;
pub(crate) use ledger::Ledger;
pub use merge::Checkpoints;
pub use missing::MissingShards;
pub use notice::Notice;
pub use runs::{RunState, RunStatus};
pub(crate) use saver::Saver;
pub use shard::Shard;
pub use status::Status;
