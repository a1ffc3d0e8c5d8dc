//! `nqueens show`

use std::io::{self, IsTerminal, Write};

use anyhow::ensure;
use nqueens::{MAX_SIZE, Picture, Reading};

use crate::args::{BoardArgs, Demands, PlacementArgs, size_up_to};
use crate::exit::Exit;
use crate::terminal::{Monitor, SvgFile, human};

/// The most boards that are drawn at once. More belong in `list --format board`.
const MOST_BOARDS: usize = 20_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    placements: PlacementArgs,
    /// Draw a board of this size, with the board's options, instead of a placement
    #[arg(short = 'n', value_name = "N", value_parser = size_up_to::<MAX_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Mark every square that the queens attack
    #[arg(long)]
    attacks: bool,
    /// Draw to an SVG file instead; - is standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<SvgFile>,
    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let pictures = if args.size.is_some() || args.board.is_given() {
        ensure!(
            !args.placements.is_given(),
            "give a placement, or -n with the board's options, but not both"
        );
        vec![Picture::of_board(&args.board.board(args.size, monitor)?)]
    } else {
        let mut readings = Vec::new();
        args.placements.read(Demands::default(), monitor, |reading| {
            readings.extend((readings.len() <= MOST_BOARDS).then_some(reading))
        })?;
        ensure!(
            readings.len() <= MOST_BOARDS,
            "there are more than {MOST_BOARDS} placements; give fewer"
        );
        readings
            .into_iter()
            .map(|reading| picture(reading, monitor))
            .collect::<anyhow::Result<_>>()?
    };
    let pictures: Vec<Picture> =
        pictures.into_iter().map(|picture| picture.attacks(args.attacks)).collect();
    if let Some(file) = &args.svg {
        file.write(&Picture::sheet(&pictures)?)?;
        return Ok(Exit::Done);
    }
    let is_set =
        |name: &str, test: fn(&str) -> bool| std::env::var(name).is_ok_and(|value| test(&value));
    let in_colour = io::stdout().is_terminal()
        && !is_set("NO_COLOR", |value| !value.is_empty())
        && !is_set("TERM", |term| term == "dumb");
    for (number, picture) in pictures.iter().enumerate() {
        let text = if in_colour { picture.to_ansi() } else { picture.to_string() };
        writeln!(io::stdout(), "{}{text}", if number > 0 { "\n" } else { "" })?;
    }
    Ok(Exit::Done)
}

fn picture(reading: Reading, monitor: &Monitor) -> anyhow::Result<Picture> {
    if let Some(conflict) = reading.placement.conflict() {
        monitor.note(human::conflict(conflict, |square| reading.name(square)));
    }
    Ok(Picture::new(reading.placement)?.blocked(reading.blocked))
}
