//! The options that give placements, or say how to write them.

use std::fmt;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use clap::ValueEnum;
use nqueens::{Input, Notation, Reading};

use super::board::{input_name, read_input, tell_skipped};
use crate::terminal::{self, Monitor};

#[derive(clap::Args)]
pub struct PlacementArgs {
    /// The queen's column in each row, or a placement in any format
    #[arg(value_name = "PLACEMENT", allow_negative_numbers = true)]
    placement: Vec<String>,
    /// Read placements from a file; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "placement")]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, Default)]
pub struct Demands {
    pub strict: bool,
    pub may_be_empty: bool,
}

impl PlacementArgs {
    pub fn is_given(&self) -> bool {
        !self.placement.is_empty() || self.file.is_some()
    }

    /// What to type instead, if the one argument is a board's size or a file's name.
    fn hint(&self) -> Option<String> {
        let [word] = &self.placement[..] else { return None };
        let has_extension = Path::new(word).extension().is_some_and(|it| {
            it.to_string_lossy().chars().all(char::is_alphabetic) && !it.is_empty()
        });
        match word.parse::<u16>() {
            Ok(size @ 2..1000) => Some(format!(
                "{size} is one column, and no placement; draw an empty board with 'nqueens show -n {size}', or pipe in 'nqueens find {size}'"
            )),
            _ if has_extension || Path::new(word).is_file() => {
                Some(format!("this is no placement; to read a file, give --file {word}"))
            }
            _ => None,
        }
    }

    /// Reads them all, and returns the input so that it can be read again. If it is `strict`, no line
    /// is skipped. If it `may_be_empty` and has nothing that could be a placement, there is no input.
    pub fn read(
        &self,
        Demands { strict, may_be_empty }: Demands,
        monitor: &Monitor,
        mut found: impl FnMut(Reading),
    ) -> anyhow::Result<Option<Input>> {
        let piped = (!self.is_given() && !std::io::stdin().is_terminal()).then_some(Path::new("-"));
        let (input, name) = match self.file.as_deref().or(piped) {
            Some(path) => (read_input(path)?, input_name(path)),
            None if self.is_given() => {
                (Input::new(self.placement.join(" ")), "the placement".to_owned())
            }
            None => bail!("give a placement such as 2 4 1 3, or --file FILE"),
        };
        if may_be_empty && input.is_without_placements() {
            return Ok(None);
        }
        let (mut first, mut odd, mut from_zero) = (None, None, None);
        let skipped = input.placements(|reading| {
            let kind =
                Kind { size: reading.placement.size(), from_zero: reading.counts_from_zero() };
            if first.get_or_insert((kind, reading.line)).0 != kind {
                odd.get_or_insert((kind, reading.line));
            }
            from_zero = from_zero.or(kind.from_zero.then_some(reading.line));
            found(reading);
        });
        let skipped = skipped.map_err(|error| match self.hint() {
            Some(hint) => anyhow!(hint),
            None if input.is_without_placements() => anyhow!(
                "{name}: {error}\n  if the board has no solution, state its size, as in 'nqueens check --complete -n 3'"
            ),
            None => anyhow!(error).context(name.clone()),
        })?;
        if let Some(line) = skipped.first().filter(|_| strict) {
            bail!(
                "{name}: line {line}: this is no part of a placement, and --strict skips nothing"
            );
        }
        tell_skipped(&skipped);
        // A placement that has lost a queen, or gained a 0, may be a solution of another kind.
        if let Some(((first, first_line), (odd, odd_line))) = first.zip(odd) {
            terminal::warn(format_args!(
                "the placement on line {first_line} has {first}, but that on line {odd_line} has {odd}"
            ));
        }
        if let Some(line) = from_zero {
            monitor.note(format_args!(
                "a placement with a 0 in it, as on line {line}, is read as counting from 0"
            ));
        }
        Ok(Some(input))
    }
}

/// What the placements of one listing have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Kind {
    size: usize,
    from_zero: bool,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "n = {}{}",
            self.size,
            if self.from_zero { " and counts from 0" } else { "" }
        )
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
