//! Running a count or an audit: read the files, choose the units, open the hardware, count, and save.
//!
//! Each part uses only those before it:
//!
//! - `settings` has what counts and audits both take, and `hardware` makes engines of it;
//! - `evidence` says what to record when a recount differs;
//! - `crew` and `runner` work through some units, and save each;
//! - `count` and `audit` choose those units, step by step.

mod audit;
mod count;
mod crew;
mod evidence;
mod hardware;
mod runner;
mod settings;
#[cfg(test)]
mod tests;

pub use audit::{Audit, AuditReport, Correction};
pub use count::{Count, Counter, PartialCount, Run, Units, count};
