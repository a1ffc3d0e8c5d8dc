//! The `nqueens` command: arguments, progress and output around the library.

mod args;
mod commands;
mod exit;
mod state;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    exit::finish(args::parse().and_then(commands::run))
}
