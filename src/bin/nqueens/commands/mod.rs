//! One file for each command.

pub mod count;

use crate::args::{Cli, Command};
use crate::exit::Exit;
use crate::terminal::Notes;

pub fn run(cli: Cli) -> anyhow::Result<Exit> {
    let notes = Notes { quiet: cli.quiet };
    match cli.command {
        Command::Count(args) => count::run(&args, notes),
    }
}
