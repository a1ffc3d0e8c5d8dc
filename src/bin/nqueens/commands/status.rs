//! `nqueens status`

use std::path::{Path, PathBuf};

use nqueens::{Checkpoints, Error, Status};
use serde_json::json;

use crate::exit::Exit;
use crate::state;
use crate::terminal::{self, Format, Monitor, Records, human};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints, which may still be being written [default: the automatic ones]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let files = if args.files.is_empty() { state::checkpoints()? } else { args.files.clone() };
    if files.is_empty() {
        monitor.note(format_args!(
            "there are no automatic checkpoints in {}",
            state::folder().display()
        ));
    }
    let (mut records, mut exit) = (Records::new(args.format), Exit::Done);
    for file in &files {
        match monitor.read_checkpoints(std::slice::from_ref(file)) {
            Ok(checkpoints) => write(&mut records, Some(file), &checkpoints.status())?,
            Err(Error::NothingSaved) => {
                terminal::warn(format_args!("{}: nothing is saved yet", file.display()))
            }
            // One bad file should not hide the state of a thousand.
            Err(error) => {
                terminal::tell(format_args!("error: {error}"));
                exit = Exit::BadInput;
            }
        }
    }
    if args.files.len() > 1
        && let Ok(all) = Checkpoints::read(&files)
    {
        write(&mut records, None, &all.status())?;
    }
    Ok(exit)
}

/// With no file, it is the status of them all.
fn write(records: &mut Records, file: Option<&Path>, status: &Status) -> std::io::Result<()> {
    let Status { size, units, units_done, units_disputed, .. } = *status;
    let (spent, left) =
        (status.elapsed.as_secs_f64(), status.remaining.map(|left| left.as_secs_f64()));
    let fields = json!({
        "file": file.map(Path::to_string_lossy),
        "n": size,
        "method": status.method.to_string(),
        "plan": status.plan,
        "shard": status.shard.map(|shard| shard.to_string()),
        "units": units,
        "units_done": units_done,
        "units_confirmed": status.units_confirmed,
        "units_disputed": units_disputed,
        "complete": status.is_complete(),
        "total_seconds": spent,
        "remaining_seconds": left,
    });
    let outlook = match left {
        _ if units_disputed > 0 => format!("{} DISPUTED", human::plural(units_disputed, "unit")),
        _ if status.is_complete() => "complete".to_owned(),
        Some(left) => format!("about {} left", human::seconds(left)),
        None => "time left unknown".to_owned(),
    };
    // Rounded down, so that 100% means all.
    let percent = (1000 * units_done).checked_div(units).unwrap_or(1000) as f64 / 10.0;
    let text = format!(
        "{}: n = {size}{}, {units_done}/{units} units ({percent:.1}%), {} spent, {outlook}",
        file.map_or("all files".into(), Path::to_string_lossy),
        status.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default(),
        human::seconds(spent),
    );
    records.write(text, &fields)
}
