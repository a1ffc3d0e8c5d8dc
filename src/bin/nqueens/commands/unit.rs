//! `nqueens unit`

use std::collections::BTreeSet;
use std::io::Write;

use nqueens::{Counter, MAX_SIZE, Unit};
use serde::Serialize;

use crate::args::{BoardArgs, size_up_to};
use crate::exit::Exit;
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

#[derive(Serialize)]
struct Line<'a> {
    n: usize,
    board: &'a str,
    plan: &'a str,
    units: u64,
    unit: u64,
    #[serde(flatten)]
    terms: Unit,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let board = args.board.board(args.size, monitor)?;
    let units = args.plan.iter().fold(Counter::for_board(&board), Counter::plan).units()?;
    args.units.iter().try_for_each(|&unit| units.get(unit).map(drop))?;
    let all = 0..if args.units.is_empty() { units.count() } else { 0 };
    let (mut out, board_text, plan) = (Stream::new().buffer, units.board(), units.plan());
    let mut ranked = BTreeSet::new();
    for number in args.units.iter().copied().chain(all) {
        let mut terms = units.get(number)?;
        // The ranks of a class are long, so only its first cut gives them.
        if let Unit::Cut { even_rows, sets_by_rank, .. } = &mut terms
            && !ranked.insert(even_rows.count_ones())
        {
            *sets_by_rank = Default::default();
        }
        let record = Line {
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
