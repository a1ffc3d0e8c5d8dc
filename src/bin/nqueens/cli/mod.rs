//! The command line as a whole: parsing it, describing it, and running its command.

mod completions;
mod man;
mod parse;

use std::io;

use nqueens::Error;

use self::parse::Command;
use crate::commands::*;
use crate::exit::Exit;
use crate::terminal::Monitor;

pub fn run() -> anyhow::Result<Exit> {
    let Some(cli) = parse::parse() else { return Ok(Exit::BadInput) };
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
        Command::Compare(args) => compare::run(args),
        Command::Stress(args) => stress::run(args, monitor),
        Command::Completions(args) => completions::run(args),
        Command::Man => man::run(),
    };
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match (result, monitor.signal()) {
        (Err(error), Some(exit)) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => {
            monitor.note("stopped");
            Ok(exit)
        }
        (Err(error), _) if error.downcast_ref().is_some_and(is_closed_pipe) => {
            Ok(monitor.verdict())
        }
        (result, _) => result,
    }
}
