//! Counts the solutions of the N-Queens problem, exactly and fast.
//!
//! ```
//! assert_eq!(nqueens::count(8)?, 92);
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! [`Counter`] chooses the method, the threads and the vector level, reports progress, saves
//! checkpoints and can be cancelled. [`Checkpoints`] merges and audits what was saved.
//! The library prints nothing and has no global state.

#[doc(hidden)]
pub mod benchmarking;
mod board;
mod checkpoint;
mod count;
mod error;
mod method;
mod run;
mod search;

pub use board::MAX_SIZE;
pub use checkpoint::{
    Audit, AuditReport, Checkpoints, Correction, MissingShards, Notice, Shard, Status,
};
pub use count::{Count, Counter, PartialCount, Run, count};
pub use error::{Error, FileProblem};
pub use method::Method;
pub use run::{Confirmation, MAX_THREADS, Progress, Projection, Published, Symmetric};
pub use search::{CancelToken, SimdLevel};
