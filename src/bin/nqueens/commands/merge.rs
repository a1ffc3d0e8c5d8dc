//! `nqueens merge`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use nqueens::{Checkpoints, Counter, Error, Shard, Status, Verdict};
use serde_json::json;

use super::count::printer::{Printer, Total, recounts};
use crate::args::{Threads, checkpoint_files};
use crate::exit::Exit;
use crate::terminal::{self, Format, Monitor, Output, human};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, or their folders, in any order and of any shards
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also write them as one checkpoint, even if units are missing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Void all that this run has saved, for good with -o; repeatable
    #[arg(long, value_name = "ID")]
    drop_run: Vec<String>,
    /// Name the missing shards of K [default: the K, of those used, that names them most closely]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MAX_COUNT)))]
    shards: Option<u32>,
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
    let (start, files) = (Instant::now(), checkpoint_files(&args.files)?);
    let mut checkpoints = match Checkpoints::read(&files) {
        Err(error @ Error::NothingSaved) => return unfinished(&error, None, args, monitor),
        checkpoints => checkpoints?,
    };
    args.drop_run.iter().try_for_each(|run| checkpoints.drop_run(run))?;
    checkpoints.notices().iter().for_each(|notice| monitor.notice(notice));
    // A signal that ended the program would leave the temporary file behind.
    monitor.catch_signals()?;
    if let Some(path) = &args.output {
        monitor.write_checkpoints(&checkpoints, path)?;
    }
    ensure!(monitor.signal().is_none(), Error::Cancelled);
    let solutions = match checkpoints.solutions() {
        Err(
            error @ (Error::Incomplete { .. }
            | Error::Unchecked { .. }
            | Error::Suspect { .. }
            | Error::Disputed { .. }),
        ) => {
            return unfinished(&error, Some(&checkpoints), args, monitor);
        }
        solutions => solutions?,
    };

    let status = checkpoints.status();
    if !status.unchecked_runs.is_empty() {
        terminal::warn(format_args!(
            "the CPU has confirmed no unit of these runs of devices: {}; run their shards again, or audit the files",
            status.unchecked_runs.join(", ")
        ));
    }
    let mut symmetric = None;
    if args.unique {
        let counter = args
            .threads
            .apply(Counter::for_board(checkpoints.board()))
            .cancel_token(monitor.token());
        symmetric = Some(
            counter
                .on_progress(monitor.meter(format!("n = {}", status.size), "symmetric subtrees"))
                .run_symmetric()?,
        );
    }
    let how = format!(
        "{}, {} of runs, {}; two distinct runs agree on {} of {} units, {} of them on different hosts",
        human::plural(files.len(), "file"),
        human::seconds(status.elapsed.as_secs_f64()),
        status.method,
        status.units_confirmed,
        status.units,
        status.units_confirmed_across_hosts,
    );
    let counting = checkpoints.runs().into_iter().filter(|run| !run.is_audit && run.units_done > 0);
    let devices = BTreeSet::from_iter(counting.filter_map(|run| run.device));
    let mut record = json!({
        "n": status.size,
        "solutions": solutions.to_string(),
        "method": status.method.to_string(),
        "simd": null,
        "threads": null,
        "seconds": start.elapsed().as_secs_f64(),
        "total_seconds": status.elapsed.as_secs_f64(),
        "resumed": true,
        "units": status.units,
        "plan": status.plan,
        "units_confirmed": status.units_confirmed,
        "published": Verdict::of(solutions, status.published).name(),
        "complete": true,
        "units_confirmed_across_hosts": status.units_confirmed_across_hosts,
        "devices": devices,
    });
    if !devices.is_empty() {
        record["units_checked"] = status.units_checked.into();
    }
    let how = how + &recounts(status.units_checked, status.units);
    Printer { output: Output::new(args.format), monitor, names_size: false }.total(
        Total { size: status.size, solutions, published: status.published, how, record },
        symmetric,
    )
}

/// With no `checkpoints`, no file has got as far as its header.
fn unfinished(
    error: &Error,
    checkpoints: Option<&Checkpoints>,
    args: &Args,
    monitor: &Monitor,
) -> anyhow::Result<Exit> {
    let status = checkpoints.map(Checkpoints::status);
    let shards = checkpoints.and_then(|checkpoints| match args.shards {
        Some(count) => Some(checkpoints.missing_shards_of(count)),
        None => checkpoints.missing_shards(),
    });
    let is_contested = matches!(error, Error::Suspect { .. } | Error::Disputed { .. });
    let advice = match &shards {
        Some(shards) if matches!(error, Error::Incomplete { .. }) => {
            format!("missing shards of {}: {shards}", shards.count)
        }
        Some(shards) => format!(
            "run these shards again, with --checkpoint FOLDER/ for a folder that has all the files\nmissing shards of {}: {shards}",
            shards.count
        ),
        None if is_contested => {
            "resume the count with --checkpoint FOLDER/, for a folder that has all the files"
                .to_owned()
        }
        None => "resume the count with --checkpoint".to_owned(),
    };
    terminal::tell(format_args!("{}{error}\n{advice}", if is_contested { "error: " } else { "" }));
    let number = |of: fn(&Status) -> u64| status.as_ref().map_or(0, of);
    let record = json!({
        "n": status.as_ref().map(|status| status.size),
        "complete": false,
        "missing_shards": shards.as_ref().map(|shards| &shards.indices),
        "shards": shards.as_ref().map(|shards| shards.count),
        "units_done": checkpoints.map_or(0, Checkpoints::units_done),
        "units": checkpoints.map(Checkpoints::units),
        "plan": status.as_ref().map(|status| &status.plan),
        "units_suspect": number(|it| it.units_suspect),
        "units_disputed": number(|it| it.units_disputed),
        "units_checked": number(|it| it.units_checked),
    });
    monitor.decide(if is_contested { Exit::No } else { Exit::Unfinished });
    Output::new(args.format).write("", &record)?;
    Ok(monitor.verdict())
}
