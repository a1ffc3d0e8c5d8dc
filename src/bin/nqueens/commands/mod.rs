//! One file for each command.

pub mod audit;
pub mod bench;
pub mod check;
pub mod compare;
pub mod count;
pub mod estimate;
pub mod find;
pub mod list;
pub mod merge;
pub mod report;
pub mod show;
pub mod slurm_script;
pub mod status;
pub mod stress;
pub mod unit;
