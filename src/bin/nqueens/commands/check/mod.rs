//! `nqueens check`

mod census;
mod finding;

use std::io::{self, Write};

use anyhow::bail;
use clap::ValueEnum;
use nqueens::{Input, MAX_PLACEMENT_SIZE};

use self::census::{Census, Completeness};
use self::finding::Finding;
use crate::args::{Demands, PlacementArgs, size_up_to};
use crate::exit::Exit;
use crate::terminal::{Monitor, Stream};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    placements: PlacementArgs,
    /// The board's size; another is an error, and with --complete the listing may be empty
    #[arg(short = 'n', value_name = "N", value_parser = size_up_to::<MAX_PLACEMENT_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Also say whether they are all the solutions, each once, and name repeats and missing ones
    #[arg(long)]
    complete: bool,
    /// With --complete: one of each class under rotation and reflection
    #[arg(long, requires = "complete")]
    unique: bool,
    /// Skip nothing: a line that is no part of a placement is an error
    #[arg(long)]
    strict: bool,
    /// How to write the verdicts
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    // Nothing is written until the whole input is known to be readable.
    let (mut all, mut invalid, mut census) =
        (0, 0, args.complete.then(|| Census::new(args.unique, args.size)));
    let mut other_size = None;
    let demands =
        Demands { strict: args.strict, may_be_empty: args.complete && args.size.is_some() };
    let input = args.placements.read(demands, monitor, |reading| {
        let is_valid = reading.placement.is_solution();
        (all, invalid) = (all + 1, invalid + u64::from(!is_valid));
        if let Some(census) = &mut census {
            census.add(&reading, is_valid);
        }
        other_size = other_size.or(args
            .size
            .filter(|&it| it != reading.placement.size())
            .map(|it| (it, reading.placement.size(), reading.line)));
    })?;
    if let Some(input) = input.as_ref().filter(|_| invalid > 0) {
        input.check_unambiguous(args.size)?;
    }
    if let Some((stated, found, line)) = other_size {
        bail!("line {line}: n is given as {stated}, but this placement has n = {found}");
    }
    let sizes = census.map_or(Ok(Vec::new()), Census::finish)?;
    let written = write(input.as_ref(), (all, invalid), &sizes, args.format);
    // A closed pipe must not turn a no into a yes.
    if invalid > 0 || sizes.iter().any(|size| !size.complete) {
        Ok(Exit::No)
    } else {
        written.map(|()| Exit::Done)
    }
}

fn write(
    input: Option<&Input>,
    (all, invalid): (u64, u64),
    sizes: &[Completeness],
    format: Format,
) -> anyhow::Result<()> {
    let (mut out, mut written) = (Stream::new().buffer, io::Result::Ok(()));
    if let Some(input) = input.filter(|_| invalid > 0 || format == Format::Json) {
        input.placements(|reading| {
            let finding = Finding::of(&reading);
            written = std::mem::replace(&mut written, Ok(())).and_then(|()| {
                match (format, &finding.reason) {
                    (Format::Json, _) => writeln!(out, "{}", serde_json::to_string(&finding)?),
                    (Format::Text, Some(reason)) => {
                        writeln!(out, "invalid: {reason} (line {})", finding.line)
                    }
                    (Format::Text, None) => Ok(()),
                }
            });
        })?;
    }
    written?;
    match (format, all, invalid) {
        (Format::Json, ..) | (_, 1, 1) => {}
        (_, _, 0) if !sizes.is_empty() => {}
        (_, 1, _) => writeln!(out, "valid")?,
        (_, _, 0) => writeln!(out, "{all} valid placements")?,
        _ => writeln!(out, "{invalid} of {all} placements invalid")?,
    }
    for size in sizes {
        match format {
            Format::Text => writeln!(out, "{size}")?,
            Format::Json => writeln!(out, "{}", serde_json::to_string(size)?)?,
        }
    }
    Ok(out.flush()?)
}
