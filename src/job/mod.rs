//! Running a count or an audit: read the files, choose the units, open the hardware, count, and save.
//!
//! Each part uses only those before it:
//!
//! - `settings` has what counts and audits are both told;
//! - `evidence` says what to record when a recount differs;
//! - `recorder` turns what an engine does into records;
//! - `open` has the [`Job`](open::Job), with its files; `devices` gives it engines, and `run` runs them;
//! - `count` and `audit` choose a job's units, step by step.

mod audit;
mod count;
mod devices;
mod evidence;
mod open;
mod recorder;
mod run;
mod settings;
#[cfg(test)]
mod tests;

pub use audit::{Audit, AuditReport, Correction};
pub use count::{Count, Counter, PartialCount, Run, Units, count};
