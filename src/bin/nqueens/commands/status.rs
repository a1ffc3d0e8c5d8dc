//! `nqueens status`

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use nqueens::{Checkpoints, Error, Notice, RunState, RunStatus, Status};
use serde::Serialize;

use crate::args::checkpoint_files;
use crate::exit::Exit;
use crate::state;
use crate::terminal::{self, Format, Monitor, Output, human};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints or their folders, which may still be being written [default: the automatic ones]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Give a row for each run: who did what, and who has stalled
    #[arg(long)]
    runs: bool,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let files =
        if args.files.is_empty() { state::checkpoints()? } else { checkpoint_files(&args.files)? };
    if files.is_empty() && args.files.is_empty() {
        monitor.note(format_args!(
            "there are no automatic checkpoints in {}",
            state::folder().display()
        ));
    }
    let (mut output, mut readable) = (Output::new(args.format), Vec::new());
    for (file, read) in files.iter().zip(Checkpoints::read_each(&files)) {
        match read {
            Ok(checkpoints) => {
                checkpoints.notices().iter().for_each(|notice| monitor.notice(notice));
                if !args.runs {
                    write(&mut output, Some(file), &checkpoints.status())?;
                }
                readable.push(file);
            }
            Err(Error::NothingSaved) => {
                terminal::warn(format_args!("{}: nothing is saved yet", human::path(file)))
            }
            // One bad file should not hide the state of a thousand.
            Err(error) => {
                terminal::tell(format_args!("error: {error}"));
                monitor.decide(Exit::BadInput);
            }
        }
    }
    if args.runs && !readable.is_empty() {
        // The automatic files are of different counts.
        let counts = readable.chunks(if args.files.is_empty() { 1 } else { readable.len() });
        let runs = counts.map(|files| Ok(Checkpoints::read(files)?.runs()));
        write_runs(&mut output, &runs.collect::<Result<Vec<Vec<RunStatus>>, Error>>()?.concat())?;
    } else if files.len() > 1 && !args.files.is_empty() {
        let all = match Checkpoints::read(&files) {
            Ok(all) => all,
            Err(error @ Error::NotEnoughMemory { .. }) => return Err(error.into()),
            // Files of different counts have no sum, and any other trouble has been told.
            Err(_) => return Ok(monitor.verdict()),
        };
        let of_all = all.notices().iter().filter(|it| matches!(it, Notice::DropErases { .. }));
        of_all.for_each(|notice| monitor.notice(notice));
        write(&mut output, None, &all.status())?;
    }
    Ok(monitor.verdict())
}

#[derive(Serialize)]
struct Row<'a> {
    file: Option<Cow<'a, str>>,
    #[serde(flatten)]
    status: &'a Status,
}

/// With no file, it is the status of them all.
fn write(output: &mut Output, file: Option<&Path>, status: &Status) -> std::io::Result<()> {
    let Status { size, units, units_done, units_disputed, .. } = *status;
    let (spent, left) =
        (status.elapsed.as_secs_f64(), status.remaining.map(|left| left.as_secs_f64()));
    let outlook = match left {
        _ if units_disputed > 0 => format!("{} DISPUTED", human::plural(units_disputed, "unit")),
        _ if !status.suspect_runs.is_empty() => format!(
            "{} SUSPECT, from runs caught in an error: {}",
            human::plural(status.units_suspect, "unit"),
            status.suspect_runs.join(", ")
        ),
        _ if status.units_suspect > 0 => {
            format!("{} SUSPECT", human::plural(status.units_suspect, "unit"))
        }
        _ if units_done == units && status.units_to_check > 0 => {
            format!("the CPU must still recount {}", human::plural(status.units_to_check, "unit"))
        }
        _ if status.is_complete() => "complete".to_owned(),
        _ if units_done + status.units_skipped == units => "the rest is in other files".to_owned(),
        Some(left) => format!("about {} left", human::seconds(left)),
        None => "time left unknown".to_owned(),
    };
    // Rounded down, so that 100% means all.
    let percent = (1000 * units_done).checked_div(units).unwrap_or(1000) as f64 / 10.0;
    let kind = if status.is_audit { ", an audit" } else { "" };
    let text = format!(
        "{}: n = {size}{}, {units_done}/{units} units ({percent:.1}%), {} spent, {outlook}",
        file.map_or("all files".into(), human::path),
        status.shard.map_or(kind.to_owned(), |shard| format!(", shard {shard}")),
        human::seconds(spent),
    );
    output.write(text, &Row { file: file.map(Path::to_string_lossy), status })
}

fn write_runs(output: &mut Output, runs: &[RunStatus]) -> std::io::Result<()> {
    const HEADINGS: [&str; 14] = [
        "run",
        "state",
        "host",
        "job",
        "shard",
        "units",
        "corrections",
        "core-hours",
        "last seen",
        "cpu",
        "device",
        "device-hours",
        "label",
        "address",
    ];
    let cells = |run: &RunStatus| {
        let cells = [
            Some(run.run.clone()),
            Some(run.state.to_string()),
            run.host.clone(),
            run.job.clone(),
            if run.is_audit {
                Some("audit".to_owned())
            } else if run.is_check {
                Some("check".to_owned())
            } else {
                run.shard.map(|shard| shard.to_string())
            },
            Some(run.units_done.to_string()),
            Some(run.corrections.to_string()),
            Some(format!("{:.2}", run.core_hours)),
            run.last_seen.map(|time| humantime::format_rfc3339_seconds(time).to_string()),
            run.cpu.clone(),
            run.device
                .as_ref()
                .zip(run.device_number)
                .map(|(name, number)| format!("{number}: {name}")),
            run.device.as_ref().map(|_| format!("{:.2}", run.device_hours)),
            run.label.clone(),
            run.address.clone(),
        ];
        cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned()))
    };
    for run in runs.iter().filter(|run| run.state == RunState::ClockOff) {
        terminal::warn(format_args!(
            "the clock of run {}, or of this machine, is off by over five minutes",
            run.run
        ));
    }
    let rows = [HEADINGS.map(str::to_owned)].into_iter().chain(runs.iter().map(cells));
    let has = |has: fn(&RunStatus) -> bool| runs.iter().any(has);
    let is_shown = |heading: &str| match heading {
        "device" | "device-hours" => has(|run| run.device.is_some()),
        "label" => has(|run| run.label.is_some()),
        "address" => has(|run| run.address.is_some()),
        _ => true,
    };
    let shown = HEADINGS.map(is_shown);
    let rows =
        rows.map(|row| Vec::from_iter(row.into_iter().zip(shown).filter(|it| it.1).map(|it| it.0)));
    let lines = human::table(&Vec::from_iter(rows));
    output.heading(&lines[0])?;
    runs.iter().zip(&lines[1..]).try_for_each(|(run, line)| output.write(line, run))
}
