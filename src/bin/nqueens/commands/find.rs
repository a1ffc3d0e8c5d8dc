//! `nqueens find`

use nqueens::{MAX_PLACEMENT_SIZE, Notation};

use crate::args::{BoardArgs, NotationArg, size_up_to};
use crate::exit::Exit;
use crate::terminal::{self, Monitor};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size, up to 10000000, or up to 32 with the board's options
    #[arg(value_name = "N", value_parser = size_up_to::<MAX_PLACEMENT_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// How to write the solution
    #[arg(long, default_value = "list")]
    format: NotationArg,
    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let notation = Notation::from(args.format);
    let (solution, what) = match args.size {
        Some(size) if !args.board.is_given() => {
            notation.check_size(size)?;
            (nqueens::find(size)?, format!("n = {size}"))
        }
        size => {
            let board = args.board.board(size, monitor)?;
            notation.check_size(board.size())?;
            (nqueens::find_on(&board), "this board".to_owned())
        }
    };
    if super::list::print(solution.into_iter(), notation)? == 0 {
        terminal::tell(format_args!("{what} has no solution"));
        return Ok(Exit::No);
    }
    Ok(Exit::Done)
}
