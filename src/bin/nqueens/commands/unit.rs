//! `nqueens unit`

use std::collections::BTreeSet;
use std::io::Write;

use nqueens::{Counter, MAX_SIZE};

use crate::args::{BoardArgs, size_up_to};
use crate::exit::Exit;
use crate::records::{Terms, UnitRecord};
use crate::terminal::{Monitor, Stream};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size
    #[arg(value_name = "N", value_parser = size_up_to::<MAX_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// The units, numbered from 0 [default: all]
    #[arg(value_name = "UNIT")]
    units: Vec<u64>,
    /// The plan, as a checkpoint names it [default: that of a new count]
    #[arg(long, value_name = "ID")]
    plan: Option<String>,
    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let board = args.board.board(args.size, monitor)?;
    let units = args.plan.iter().fold(Counter::for_board(&board), Counter::plan).units()?;
    args.units.iter().try_for_each(|&unit| units.get(unit).map(drop))?;
    let all = 0..if args.units.is_empty() { units.count() } else { 0 };
    let (mut out, board_text, plan) = (Stream::new().buffer, units.board(), units.plan());
    let mut ranked = BTreeSet::new();
    for number in args.units.iter().copied().chain(all) {
        let terms = Terms::new(units.get(number)?, &mut ranked);
        let record = UnitRecord {
            n: board.size(),
            board: &board_text,
            plan: &plan,
            units: units.count(),
            unit: number,
            terms,
        };
        serde_json::to_writer(&mut out, &record).map_err(std::io::Error::from)?;
        writeln!(out)?;
    }
    out.flush()?;
    Ok(Exit::Done)
}
