//! Checkpoints: saving and resuming a count, and merging and auditing the results.
//!
//! Each part uses only those before it:
//!
//! - `record` has the records, and their lines, which `docs/checkpoint-format.md` defines;
//! - `ruling` is a pure function from a set of records to what can be trusted;
//! - `store` keeps records in files;
//! - `crew`, `driver`, `merge` and `audit` put those together.

mod audit;
mod crew;
mod driver;
mod merge;
mod notice;
mod record;
mod ruling;
mod store;

pub use audit::{Audit, AuditReport, Correction};
pub(crate) use driver::{Driver, Task};
pub use merge::Checkpoints;
pub use notice::Notice;
pub(crate) use record::{Header, Job, Record, Records, RunInfo, board_text};
pub use record::{SeedSource, Shard};
pub use ruling::{AuditSummary, Independence, MissingShards, RunState, RunStatus, Status};
pub(crate) use ruling::{Ruling, Standing};
pub use store::Held;
pub(crate) use store::{Destination, Saver};
