//! `nqueens list`

use std::io::Write;

use anyhow::ensure;
use nqueens::{MAX_SIZE, Notation, Picture, Placement};

use crate::args::{BoardArgs, NotationArg, size_up_to};
use crate::exit::Exit;
use crate::terminal::{Monitor, Stream, SvgFile, human};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size, from 0 to 32
    #[arg(value_name = "N", value_parser = size_up_to::<MAX_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Only the least solution of each class under rotation and reflection
    #[arg(long)]
    unique: bool,
    /// Stop after this many
    #[arg(long, value_name = "K")]
    limit: Option<usize>,
    /// How to write each solution
    #[arg(long, default_value = "list")]
    format: NotationArg,
    /// Also draw them on one sheet, of up to a million squares; - draws to standard output instead
    #[arg(long, value_name = "FILE")]
    svg: Option<SvgFile>,
    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let (board, notation) = (args.board.board(args.size, monitor)?, Notation::from(args.format));
    notation.check_size(board.size())?;
    let solutions = if args.unique { nqueens::list_unique(&board)? } else { nqueens::list(&board) };
    let solutions = solutions.take(args.limit.unwrap_or(usize::MAX));
    let listed = match &args.svg {
        None => print(solutions, notation)?,
        Some(file) => {
            let most = Picture::most_on_sheet(board.size());
            let too_many =
                || format!("a sheet holds {most} boards of this size; add --limit {most}");
            // An open board this large has too many, and finding even these would take long.
            ensure!(
                !board.is_open()
                    || board.size() < 14
                    || args.limit.is_some_and(|limit| limit <= most),
                too_many()
            );
            let solutions: Vec<Placement> = solutions.take(most + 1).collect();
            ensure!(solutions.len() <= most, too_many());
            let pictures = solutions
                .iter()
                .map(|solution| Ok(Picture::new(solution.clone())?.blocked(board.blocked())));
            file.write(&Picture::sheet(&pictures.collect::<anyhow::Result<Vec<Picture>>>()?)?)?;
            if file.is_stdout() { solutions.len() } else { print(solutions.into_iter(), notation)? }
        }
    };
    let at_limit = if args.limit == Some(listed) { " (the limit)" } else { "" };
    monitor.note(format_args!(
        "{}{at_limit}",
        human::plural(listed, if args.unique { "unique solution" } else { "solution" })
    ));
    Ok(Exit::Done)
}

/// Returns how many there were.
pub fn print(
    solutions: impl Iterator<Item = Placement>,
    notation: Notation,
) -> anyhow::Result<usize> {
    let (mut out, mut listed) = (Stream::new(), 0);
    for solution in solutions {
        let gap = if listed > 0 && matches!(notation, Notation::Board | Notation::Matrix) {
            "\n"
        } else {
            ""
        };
        writeln!(out.buffer, "{gap}{}", notation.display(&solution)?)?;
        out.flush_if_slow()?;
        listed += 1;
    }
    out.buffer.flush()?;
    Ok(listed)
}
