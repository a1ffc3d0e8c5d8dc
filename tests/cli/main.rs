//! The command, run as a user runs it.

#[path = "../common/mod.rs"]
mod common;
mod count;
mod docs;
mod explore;
mod merge;
mod resume;
mod support;
mod tools;
