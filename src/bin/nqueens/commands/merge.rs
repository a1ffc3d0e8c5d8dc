//! `nqueens merge`

use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use nqueens::{Checkpoints, Counter, Error};
use serde_json::json;

use super::count::report::{Report, Total};
use crate::args::Threads;
use crate::exit::Exit;
use crate::terminal::{self, Format, Monitor, Records, human};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, in any order and of any shards
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also write them as one checkpoint, even if units are missing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    threads: Threads,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let start = Instant::now();
    let checkpoints = monitor.read_checkpoints(&args.files)?;
    if let Some(path) = &args.output {
        checkpoints.write(path)?;
        monitor.note(format_args!("wrote {}", path.display()));
    }
    let solutions = match checkpoints.solutions() {
        Err(error @ Error::Incomplete { .. }) => return Ok(incomplete(&error, &checkpoints)),
        solutions => solutions?,
    };

    let status = checkpoints.status();
    let mut symmetric = None;
    if args.unique {
        ensure!(status.is_open_board, Error::NoSymmetry);
        monitor.catch_signals()?;
        let counter =
            Counter::new(status.size).threads(args.threads.get()?).cancel_token(monitor.token());
        symmetric = Some(
            counter
                .on_progress(monitor.meter(format!("n = {}", status.size), "symmetric subtrees"))
                .run_symmetric()?,
        );
    }
    let fields = json!({
        "method": status.method.to_string(),
        "simd": null,
        "threads": null,
        "seconds": start.elapsed().as_secs_f64(),
        "total_seconds": status.elapsed.as_secs_f64(),
        "resumed": true,
        "units": status.units,
        "plan": status.plan,
        "units_confirmed": status.units_confirmed,
    });
    let how = format!(
        "{}, {} of runs, {}; two distinct runs agree on {} of {} units",
        human::plural(args.files.len(), "file"),
        human::seconds(status.elapsed.as_secs_f64()),
        status.method,
        status.units_confirmed,
        status.units,
    );
    let total = Total {
        size: status.size,
        solutions,
        published: status.published,
        symmetric,
        making: (fields, how),
    };
    Report { records: Records::new(args.format), monitor, names_size: false }.total(total)
}

fn incomplete(error: &Error, checkpoints: &Checkpoints) -> Exit {
    terminal::tell(match checkpoints.missing_shards() {
        Some(shards) => format!("{error}\nmissing shards of {}: {shards}", shards.count),
        None => format!("{error}\nresume the count with --checkpoint"),
    });
    Exit::Unfinished
}
