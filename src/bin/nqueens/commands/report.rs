//! `nqueens report`

use std::path::PathBuf;

use nqueens::{AuditSummary, FileDigest, Report, Verdict};
use serde_json::{Value, json};

use super::status::run_fields;
use crate::exit::Exit;
use crate::terminal::{Format, Monitor, Records};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, and of its audits
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Number the hosts in place of their names, and leave out the jobs; the files keep both
    #[arg(long)]
    no_hosts: bool,
    /// How to write the result; text is Markdown
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let report = Report::of(&monitor.read_checkpoints(&args.files)?)?;
    let report = if args.no_hosts { report.without_hosts() } else { report };
    Records::new(args.format).write(report.to_string().trim_end(), &fields(&report))?;
    let is_contested = report.status.units_disputed + report.status.units_suspect > 0;
    Ok(match report.solutions {
        None if !is_contested => Exit::Unfinished,
        _ if report.passes() => Exit::Done,
        _ => Exit::No,
    })
}

fn fields(report: &Report) -> Value {
    let file = |FileDigest { path, bytes, sha256, .. }: &FileDigest| json!({ "file": path.to_string_lossy(), "bytes": bytes, "sha256": sha256 });
    let audit = |audit: &AuditSummary| {
        json!({
            "seed": audit.seed,
            "recounted": audit.recounted,
            "corrections": audit.corrections,
            "complete": audit.is_complete,
            "bad_share_bound": audit.bad_share_bound,
        })
    };
    let (status, distance) = (&report.status, report.distance_from_estimate());
    let estimate = report.estimate.as_ref().map(|estimate| {
        json!({
            "log10": estimate.log10,
            "log10_low": estimate.log10_low,
            "log10_high": estimate.log10_high,
            "samples": estimate.samples,
            "seed": estimate.seed,
            "distance": distance.map(|(share, _)| share),
            "standard_errors": distance.map(|(_, errors)| errors),
        })
    });
    json!({
        "n": status.size,
        "solutions": report.solutions.map(|solutions| solutions.to_string()),
        "obstacle": report.obstacle,
        "published": report.verdict.map(Verdict::name),
        "plan": status.plan,
        "units": status.units,
        "units_done": status.units_done,
        "units_confirmed": status.units_confirmed,
        "units_confirmed_across_hosts": status.units_confirmed_across_hosts,
        "suspect_runs": status.suspect_runs,
        "core_hours": report.core_hours(),
        "files": Vec::from_iter(report.files.iter().map(file)),
        "runs": Vec::from_iter(report.runs.iter().map(run_fields)),
        "audits": Vec::from_iter(report.audits.iter().map(audit)),
        "mod_8": report.passes_mod_8(),
        "estimate": estimate,
    })
}
