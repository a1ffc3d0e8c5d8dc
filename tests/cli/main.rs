//! The command, run as a user runs it.

mod count;
mod support;
