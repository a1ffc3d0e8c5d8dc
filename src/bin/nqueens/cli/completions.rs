//! `nqueens completions`

use std::io::{self, Write};

use clap::CommandFactory;

use super::parse::{Cli, CompletionsArgs};
use crate::exit::Exit;

pub fn run(args: &CompletionsArgs) -> anyhow::Result<Exit> {
    // The generator panics if its output fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "nqueens", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}
