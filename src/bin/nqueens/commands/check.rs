//! `nqueens check`

use std::io::Write;

use clap::ValueEnum;
use nqueens::{Conflict, Reading};
use serde_json::{Value, json};

use crate::args::PlacementArgs;
use crate::exit::Exit;
use crate::terminal::{Monitor, Stream, human};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    placements: PlacementArgs,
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
    let (mut out, mut written) = (Stream::new().buffer, Ok(()));
    let (mut all, mut invalid) = (0u64, 0u64);
    args.placements.read(monitor, |reading| {
        let conflict = reading.placement.conflict();
        let fault = fault(&reading, conflict);
        all += 1;
        invalid += u64::from(fault.is_some());
        if written.is_ok() {
            written = match (args.format, fault) {
                (Format::Json, fault) => writeln!(out, "{}", fields(&reading, conflict, fault)),
                (Format::Text, Some(fault)) => {
                    writeln!(out, "invalid: {fault} (line {})", reading.line)
                }
                (Format::Text, None) => Ok(()),
            };
        }
    })?;
    let written = written.and_then(|()| match (args.format, all, invalid) {
        (Format::Json, ..) | (_, 1, 1) => Ok(()),
        (_, 1, _) => writeln!(out, "valid"),
        (_, _, 0) => writeln!(out, "{all} valid placements"),
        _ => writeln!(out, "{invalid} of {all} placements invalid"),
    });
    // A closed pipe must not turn a no into a yes.
    let written = written.and_then(|()| out.flush());
    if invalid > 0 { Ok(Exit::No) } else { Ok(written.map(|()| Exit::Done)?) }
}

fn fault(reading: &Reading, conflict: Option<Conflict>) -> Option<String> {
    let (queens, size) = (reading.placement.queens().len(), reading.placement.size());
    match conflict {
        Some(conflict) => Some(human::conflict(conflict, |square| reading.name(square))),
        None => (queens < size).then(|| {
            format!("the {size} × {size} board has only {}", human::plural(queens, "queen"))
        }),
    }
}

fn fields(reading: &Reading, conflict: Option<Conflict>, fault: Option<String>) -> Value {
    json!({
        "line": reading.line,
        "n": reading.placement.size(),
        "valid": fault.is_none(),
        "reason": fault,
        "conflict": conflict.map(|conflict| json!({
            "first": reading.name(conflict.first),
            "second": reading.name(conflict.second),
            "along": conflict.line.to_string(),
        })),
    })
}
