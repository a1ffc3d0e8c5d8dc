//! One file for each command.

pub mod audit;
pub mod count;
pub mod merge;
pub mod status;

use nqueens::Error;

use crate::args::{Cli, Command};
use crate::exit::Exit;
use crate::terminal::Monitor;

pub fn run(cli: Cli) -> anyhow::Result<Exit> {
    let monitor = &Monitor::new(cli.quiet);
    let result = match &cli.command {
        Command::Count(args) => count::run(args, monitor),
        Command::Status(args) => status::run(args, monitor),
        Command::Merge(args) => merge::run(args, monitor),
        Command::Audit(args) => audit::run(args, monitor),
    };
    match (result, monitor.signal()) {
        (Err(error), Some(exit)) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => {
            monitor.note("stopped");
            Ok(exit)
        }
        (result, _) => result,
    }
}
