//! Counts the solutions of the N-Queens problem, exactly and fast.
//!
//! ```
//! assert_eq!(nqueens::count(8)?, 92);
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | choose the method, threads and vector level; follow, cancel, save or shard a count | [`Counter`] |
//! | count on GPUs, with the default feature `gpu` | [`Devices`], [`devices`] |
//! | merge and audit what was saved, and publish it | [`Checkpoints`], [`Report`] |
//! | fix queens and block squares | [`Board`] |
//! | get the solutions themselves | [`list`], [`find`] |
//! | check, read, write and draw them | [`Placement`], [`Input`], [`Notation`], [`Picture`] |
//! | estimate the count of a larger board | [`Estimator`] |
//! | score a CPU or a GPU, see how a CPU scales, and test either | [`Benchmark`], [`Stress`] |
//!
//! Results implement serde's `Serialize`, with the keys of the command's JSON.
//!
//! The library prints nothing. Its only global state is OpenCL, which is loaded once a device is asked for.
//! A device keeps its best settings in the user's cache folder.

#[doc(hidden)]
pub mod benchmarking;
mod board;
mod checkpoint;
#[cfg(feature = "gpu")]
mod device;
mod engine;
mod error;
mod explore;
mod job;
mod machine;
mod method;
mod notation;
mod report;
mod scaling;
mod search;
mod serialize;

pub use board::{
    Board, Confirmation, Conflict, Line, MAX_PLACEMENT_SIZE, MAX_SIZE, Placement, Published,
    Square, Verdict,
};
pub use checkpoint::{
    AuditSummary, Checkpoints, Held, Independence, MissingShards, Notice, RunState, RunStatus,
    SeedSource, Shard, Status,
};
#[cfg(feature = "gpu")]
pub use device::{Device, Devices, devices};
pub use engine::{DeviceName, Progress, Projection, Symmetric};
pub use error::{Error, FileProblem};
pub use explore::{
    Estimate, Estimator, MAX_ESTIMATE_SIZE, Sampling, Solutions, find, find_on, list, list_unique,
};
pub use job::{Audit, AuditReport, Correction, Count, Counter, PartialCount, Run, Units, count};
pub use machine::{Cpu, MAX_THREADS, default_threads};
pub use method::{Method, Unit, WeightedColumns};
pub use notation::{Input, Notation, Picture, Reading};
pub use report::{FileDigest, Report};
pub use scaling::{Benchmark, DeviceScore, Fault, Interval, Scaling, Stress, Timing};
pub use search::{CancelToken, SimdLevel};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
