//! The options that give placements, or say how to write them.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::ValueEnum;
use nqueens::{Input, Notation, Reading};

use super::board::{input_name, note_skipped, read_input};
use crate::terminal::Monitor;

#[derive(clap::Args)]
pub struct PlacementArgs {
    /// The queen's column in each row, or a placement in any format
    #[arg(value_name = "PLACEMENT", allow_negative_numbers = true)]
    placement: Vec<String>,
    /// Read placements from a file; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "placement")]
    file: Option<PathBuf>,
}

impl PlacementArgs {
    pub fn is_given(&self) -> bool {
        !self.placement.is_empty() || self.file.is_some()
    }

    pub fn read(&self, monitor: &Monitor, mut found: impl FnMut(Reading)) -> anyhow::Result<()> {
        let piped = (!self.is_given() && !std::io::stdin().is_terminal()).then_some(Path::new("-"));
        let (input, name) = match self.file.as_deref().or(piped) {
            Some(path) => (read_input(path)?, input_name(path)),
            None if self.is_given() => {
                (Input::new(self.placement.join(" ")), "the placement".to_owned())
            }
            None => bail!("give a placement such as 2 4 1 3, or --file FILE"),
        };
        let mut from_zero = None;
        let skipped = input.placements(|reading| {
            if reading.counts_from_zero() {
                from_zero.get_or_insert(reading.line);
            }
            found(reading);
        });
        note_skipped(&skipped.context(name)?, monitor);
        if let Some(line) = from_zero {
            monitor.note(format_args!(
                "a placement with a 0 in it, as on line {line}, is read as counting from 0"
            ));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum NotationArg {
    List,
    Board,
    Matrix,
    Pairs,
    Chess,
    Fen,
    Json,
}

impl From<NotationArg> for Notation {
    fn from(argument: NotationArg) -> Self {
        match argument {
            NotationArg::List => Self::List,
            NotationArg::Board => Self::Board,
            NotationArg::Matrix => Self::Matrix,
            NotationArg::Pairs => Self::Pairs,
            NotationArg::Chess => Self::Chess,
            NotationArg::Fen => Self::Fen,
            NotationArg::Json => Self::Json,
        }
    }
}
