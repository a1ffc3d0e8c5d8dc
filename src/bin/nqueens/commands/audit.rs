//! `nqueens audit`

use std::path::PathBuf;

use nqueens::{Audit, AuditReport, Correction};
use serde_json::{Value, json};

use crate::args::Threads;
use crate::exit::Exit;
use crate::terminal::{Format, Monitor, Records, human};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count; units on which they disagree are always recounted
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How many units to draw at random [default: 100, or none with --unit]
    #[arg(long, value_name = "K")]
    sample: Option<u64>,
    /// The seed of the sample [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Recount this unit, numbered from 0 as in the file; repeatable
    #[arg(long, value_name = "U")]
    unit: Vec<u64>,
    /// Write the files as one checkpoint, with the recounts and corrections
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let mut checkpoints = monitor.read_checkpoints(&args.files)?;
    monitor.catch_signals()?;
    if let Some(path) = &args.output {
        checkpoints.check_output(path)?;
    }
    let size = checkpoints.status().size;
    let mut audit = checkpoints.audit().threads(args.threads.get()?).cancel_token(monitor.token());
    audit = args.unit.iter().copied().fold(audit, Audit::unit);
    audit = args.sample.into_iter().fold(audit, Audit::sample);
    audit = args.seed.into_iter().fold(audit, Audit::seed);
    let report = audit.on_progress(monitor.meter(format!("audit of n = {size}"), "units")).run()?;

    // The findings took long, so neither kind of output may cost the other.
    let written =
        args.output.as_ref().map(|path| checkpoints.write(path).map(|()| path)).transpose();
    let printed = Records::new(args.format).write(text(&report), &fields(size, &report));
    if let Some(path) = written? {
        monitor.note(format_args!("wrote {}", path.display()));
    }
    if report.corrections.is_empty() { Ok(printed.map(|()| Exit::Done)?) } else { Ok(Exit::No) }
}

fn text(report: &AuditReport) -> String {
    let AuditReport { seed, sampled, recounted, saved, .. } = *report;
    let differs = |Correction { unit, saved, recounted, run, .. }: &Correction| {
        format!("unit {unit} differs: run {run} saved {saved}, but the recount is {recounted}\n")
    };
    let verdict = if report.corrections.is_empty() {
        "all agree".to_owned()
    } else {
        human::plural(report.corrections.len(), "wrong subtotal")
    };
    let proof = match report.bad_share_bound {
        _ if recounted == saved => "every saved unit was recounted".to_owned(),
        // Rounded up, since it is a bound.
        Some(bound) => format!(
            "with 95% confidence, at most {:.2}% of the other saved units are wrong",
            (1e4 * bound).ceil() / 100.0
        ),
        None if sampled == 0 => {
            "no sample was drawn, so this proves nothing of the other units".to_owned()
        }
        None => {
            "other units may be wrong too: count the named runs' shards again, and merge".to_owned()
        }
    };
    let corrections: String = report.corrections.iter().map(differs).collect();
    format!(
        "{corrections}recounted {recounted} of {saved} saved units, {sampled} drawn with seed {seed}: {verdict}\n{proof}"
    )
}

fn fields(size: usize, report: &AuditReport) -> Value {
    let correction = |Correction { unit, saved, recounted, run, .. }: &Correction| json!({ "unit": unit, "run": run, "saved": saved.to_string(), "recounted": recounted.to_string() });
    json!({
        "n": size,
        "seed": report.seed,
        "sampled": report.sampled,
        "recounted": report.recounted,
        "units_done": report.saved,
        "corrections": report.corrections.iter().map(correction).collect::<Vec<Value>>(),
        "bad_share_bound": report.bad_share_bound,
    })
}
