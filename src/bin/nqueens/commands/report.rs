//! `nqueens report`

use std::path::PathBuf;

use nqueens::Report;

use crate::args::checkpoint_files;
use crate::exit::Exit;
use crate::records::ReportRecord;
use crate::terminal::{Format, Monitor, Records};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, and of its audits, or their folders
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Number the hosts and folders in place of their names, and leave out the jobs
    #[arg(long)]
    no_hosts: bool,
    /// How to write the result; text is Markdown
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let report = Report::of(&monitor.read_checkpoints(&checkpoint_files(&args.files)?)?)?;
    let report = if args.no_hosts { report.without_hosts() } else { report };
    Records::new(args.format).write(report.to_string().trim_end(), &ReportRecord::new(&report))?;
    let is_contested = report.status.units_disputed + report.status.units_suspect > 0;
    Ok(match report.solutions {
        None if !is_contested => Exit::Unfinished,
        _ if report.passes() => Exit::Done,
        _ => Exit::No,
    })
}
