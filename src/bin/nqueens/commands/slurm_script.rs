//! `nqueens slurm-script`

use std::io::{self, Write};

use crate::exit::Exit;

pub fn run() -> anyhow::Result<Exit> {
    io::stdout().write_all(include_bytes!("../../../../scripts/slurm-count.sh"))?;
    Ok(Exit::Done)
}
