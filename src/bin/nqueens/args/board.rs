//! The options that describe a board, and reading input files.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use nqueens::{Board, Input, MAX_SIZE, Square};

use crate::terminal::{self, Monitor, human};

#[derive(clap::Args)]
#[command(next_help_heading = "The board")]
pub struct BoardArgs {
    /// Fix a queen: row and column as 5,2, or as in chess, b4; repeatable
    #[arg(long, value_name = "SQUARE")]
    queen: Vec<String>,
    /// Block a square, or both main diagonals with the word diagonals; repeatable
    #[arg(long, value_name = "SQUARE")]
    block: Vec<String>,
    /// Read the board, and n, from a grid, facts or a CSPLib file; - is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl BoardArgs {
    pub fn is_given(&self) -> bool {
        !self.queen.is_empty() || !self.block.is_empty() || self.board.is_some()
    }

    pub fn is_from_file(&self) -> bool {
        self.board.is_some()
    }

    pub fn board(&self, size: Option<usize>, monitor: &Monitor) -> anyhow::Result<Board> {
        let mut board = match (&self.board, size) {
            (Some(path), _) => {
                let (board, skipped) =
                    read_input(path)?.board().with_context(|| input_name(path))?;
                tell_skipped(&skipped);
                board
            }
            (None, Some(size @ ..=MAX_SIZE)) => Board::new(size)?,
            (None, Some(_)) => {
                bail!("fixed queens and blocked squares need n from 0 to {MAX_SIZE}")
            }
            (None, None) => bail!("give the board's size n, or --board FILE"),
        };
        let found = board.size();
        ensure!(
            size.is_none_or(|size| size == found),
            "the file's board has n = {found}; give that n, or none"
        );
        for text in &self.queen {
            board = board.with_queen(Square::parse(text, found)?)?;
        }
        for text in &self.block {
            let last = found as u32;
            board = if text.eq_ignore_ascii_case("diagonals") {
                let squares = (1..=last)
                    .flat_map(|row| [row, last + 1 - row].map(|column| Square::new(row, column)));
                squares.into_iter().try_fold(board, Board::with_block)?
            } else {
                board.with_block(Square::parse(text, found)?)?
            };
        }

        let queens = board.queens();
        if let Some(conflict) = queens.conflict() {
            monitor.note(format_args!(
                "{}, so there is no solution",
                human::conflict(conflict, |square| square.to_string())
            ));
        } else if let Some(square) = board.blocked().find(|square| queens.queens().contains(square))
        {
            monitor.note(format_args!(
                "the queen at {square} is on a blocked square, so there is no solution"
            ));
        }
        Ok(board)
    }
}

pub fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { human::path(path) }
}

pub fn read_input(path: &Path) -> anyhow::Result<Input> {
    if path == Path::new("-") {
        return Input::read(std::io::stdin().lock()).context(input_name(path));
    }
    let read = || anyhow::Ok(Input::read(File::open(path)?)?);
    read().with_context(|| input_name(path))
}

/// `--quiet` does not silence it.
pub fn tell_skipped(lines: &[usize]) {
    const MOST_NAMED: usize = 10;
    let named: Vec<String> = lines.iter().take(MOST_NAMED).map(usize::to_string).collect();
    let (all, more) =
        (human::plural(lines.len(), "line"), if lines.len() > MOST_NAMED { ", …" } else { "" });
    if !lines.is_empty() {
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        terminal::tell(format_args!(
            "skipped {all} as headings, rules or statistics: {noun} {}{more}",
            named.join(", ")
        ));
    }
}
