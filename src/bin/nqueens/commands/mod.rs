//! One file for each command.

pub mod audit;
pub mod bench;
pub mod check;
pub mod completions;
pub mod count;
pub mod estimate;
pub mod find;
pub mod list;
pub mod man;
pub mod merge;
pub mod report;
pub mod show;
pub mod slurm_script;
pub mod status;
pub mod unit;

use nqueens::Error;

use crate::args::{Cli, Command};
use crate::exit::Exit;
use crate::terminal::Monitor;

pub fn run(cli: Cli) -> anyhow::Result<Exit> {
    let monitor = &Monitor::new(cli.quiet);
    let result = match &cli.command {
        Command::Count(args) => count::run(args, monitor),
        Command::List(args) => list::run(args, monitor),
        Command::Find(args) => find::run(args, monitor),
        Command::Check(args) => check::run(args, monitor),
        Command::Show(args) => show::run(args, monitor),
        Command::Estimate(args) => estimate::run(args, monitor),
        Command::Status(args) => status::run(args, monitor),
        Command::Merge(args) => merge::run(args, monitor),
        Command::Audit(args) => audit::run(args, monitor),
        Command::Report(args) => report::run(args, monitor),
        Command::Unit(args) => unit::run(args, monitor),
        Command::SlurmScript => slurm_script::run(),
        Command::Bench(args) => bench::run(args, monitor),
        Command::Completions(args) => completions::run(args),
        Command::Man => man::run(),
    };
    match (result, monitor.signal()) {
        (Err(error), Some(exit)) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => {
            monitor.note("stopped");
            Ok(exit)
        }
        (result, _) => result,
    }
}
