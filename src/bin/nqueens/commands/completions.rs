//! `nqueens completions`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write a completion script for
    shell: Shell,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    // The generator panics if its output fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "nqueens", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}
