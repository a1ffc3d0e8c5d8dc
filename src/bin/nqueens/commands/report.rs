//! `nqueens report`

use std::path::PathBuf;

use nqueens::{Counter, Report};

use crate::args::{Threads, checkpoint_files};
use crate::exit::Exit;
use crate::terminal::{Format, Monitor, Output, human};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, and of its audits, or their folders
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also write all that is to be published to FOLDER: the page, and one merged checkpoint
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Name the hosts, jobs, cards and folders
    #[arg(long, overrides_with = "no_hosts")]
    hosts: bool,
    /// Number the hosts and folders, and leave out the jobs and cards [default]
    #[arg(long)]
    no_hosts: bool,
    #[command(flatten)]
    threads: Threads,
    /// How to write the result; text is Markdown
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let mut checkpoints = monitor.read_checkpoints(&checkpoint_files(&args.files)?, None)?;
    // A signal that ended the program would leave a temporary file behind.
    monitor.catch_signals()?;
    args.output.iter().try_for_each(|folder| Report::check_folder(&checkpoints, folder))?;
    let label = format!("n = {}, modulo 8", checkpoints.board().size());
    let counter =
        args.threads.apply(Counter::for_board(checkpoints.board())).cancel_token(monitor.token());
    let report = Report::checked_by(
        &checkpoints,
        counter.on_progress(monitor.meter(label, "symmetric subtrees")),
    )?;
    let mut report = if args.hosts { report } else { report.without_hosts() };
    if let Some(folder) = &args.output {
        report = report.publish(&mut checkpoints, folder)?;
        monitor.note(format_args!("wrote the page and its checkpoint to {}", human::path(folder)));
    }
    let is_contested = report.status.units_disputed + report.status.units_suspect > 0;
    monitor.decide(match report.solutions {
        None if !is_contested => Exit::Unfinished,
        _ if report.passes() => Exit::Done,
        _ => Exit::No,
    });
    Output::new(args.format).write(report.to_string().trim_end(), &report)?;
    Ok(monitor.verdict())
}
