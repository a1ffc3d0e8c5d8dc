//! The `nqueens` command: arguments, progress and output around the library.

mod args;
mod cli;
mod commands;
mod exit;
mod scores;
mod state;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    exit::finish(cli::run())
}
