//! `nqueens audit`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use nqueens::{Audit, AuditReport, Correction, Shard, Status};

use super::count::printer::Printer;
use crate::args::{DeviceArgs, Label, Threads, bytes, checkpoint_files, duration};
use crate::exit::Exit;
use crate::state;
use crate::terminal::{Format, Monitor, Output, human};

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, or their folders; units on which they disagree are always recounted
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How many units to draw at random, or a share such as 1% [default: 100, or none with --unit]
    #[arg(long, value_name = "K", value_parser = sample)]
    sample: Option<Sample>,
    /// Recount with the fast kernels; the plain search then counts only what differs
    #[arg(long)]
    fast: bool,
    /// The seed of the sample [default: random, and for each shard its own]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Recount this unit, numbered from 0 as in the file; repeatable
    #[arg(long, value_name = "U")]
    unit: Vec<u64>,
    /// Write the files as one checkpoint, with the recounts and corrections
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Save the recounts to FILE and resume from it, or heed all files in FOLDER/ and add one [default: an automatic file, after 30 s]
    #[arg(long, value_name = "FILE|FOLDER/")]
    checkpoint: Option<PathBuf>,
    /// Recount part I of K of the chosen units, from 1; needs --checkpoint
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// Save and stop with status 3 after this long, such as 45m, 12h or 2-12:00:00
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Time a sample, and project the time of what remains
    #[arg(long, conflicts_with = "output")]
    dry_run: bool,
    /// How long a dry run samples, such as 10m [default: up to 30 s]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "dry_run")]
    sample_time: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
    /// The most that the whole process may use, such as 8G [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    label: Label,
    #[command(flatten)]
    devices: DeviceArgs,
}

#[derive(Clone, Copy)]
enum Sample {
    Units(u64),
    Percent(f64),
}

fn sample(text: &str) -> Result<Sample, &'static str> {
    let sample = match text.trim().strip_suffix('%') {
        Some(share) => {
            share.trim().parse().ok().filter(|it| (0.0..=100.0).contains(it)).map(Sample::Percent)
        }
        None => text.parse().ok().map(Sample::Units),
    };
    sample.ok_or("give a number of units, or a share from 0% to 100%")
}

impl Sample {
    fn of(self, saved: u64) -> u64 {
        match self {
            Self::Units(units) => units,
            Self::Percent(percent) => (saved as f64 * percent / 100.0).ceil() as u64,
        }
    }
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    ensure!(
        args.shard.is_none() || args.checkpoint.is_some() || args.dry_run,
        "a shard's result is its checkpoint; add --checkpoint FILE"
    );
    let mut checkpoints = monitor.read_checkpoints(&checkpoint_files(&args.files)?, args.memory)?;
    monitor.catch_signals()?;
    if let Some(path) = &args.output {
        checkpoints.check_output(path)?;
    }
    let Status { size, units_done, .. } = checkpoints.status();
    let mut audit = checkpoints.audit().cancel_token(monitor.token());
    audit = args.threads.threads.into_iter().fold(audit, Audit::threads);
    audit = args.unit.iter().copied().fold(audit, Audit::unit);
    audit = args.sample.map(|sample| sample.of(units_done)).into_iter().fold(audit, Audit::sample);
    audit = if args.fast { audit.fast() } else { audit };
    audit = args.label.label.iter().fold(audit, Audit::label);
    audit = args.devices.get().into_iter().fold(audit, Audit::devices);
    audit = args.memory.into_iter().fold(audit, Audit::memory);
    audit = args.seed.into_iter().fold(audit, Audit::seed);
    audit = args.shard.into_iter().fold(audit, Audit::shard);
    audit = args.time_limit.into_iter().fold(audit, Audit::time_limit);
    audit = args.sample_time.into_iter().fold(audit, Audit::sample_time);
    audit = match &args.checkpoint {
        Some(path) => audit.checkpoint(path),
        None => audit.auto_checkpoint(state::folder()),
    };
    let (work, mut output) = (format!("audit of n = {size}"), Output::new(args.format));
    let meter = monitor.meter(work.clone(), if args.dry_run { "s" } else { "units" });
    let audit = audit.on_progress(meter).on_notice(|notice| monitor.notice(notice));
    if args.dry_run {
        return Printer { output, monitor, names_size: false }.projection(&audit.project()?);
    }
    let outcome = audit.run();
    // The findings took long, so no kind of output may cost another.
    let path = args.output.as_ref().filter(|_| outcome.is_ok());
    let written = path.map_or(Ok(()), |path| monitor.write_checkpoints(&checkpoints, path));
    checkpoints.mark_errors().iter().for_each(|notice| monitor.notice(notice));
    let report = match outcome {
        Ok(report) => report,
        Err(error) => return monitor.stopped(&work, state::explain(error.into())),
    };
    let printed = output.write(text(&report, args.shard), &report);
    written?;
    if report.independence.units > 0 {
        monitor.note(report.independence);
    }
    if report.corrections.is_empty() && report.suspect_runs.is_empty() && report.disputed.is_empty()
    {
        Ok(printed.map(|()| Exit::Done)?)
    } else {
        Ok(Exit::No)
    }
}

fn text(report: &AuditReport, shard: Option<Shard>) -> String {
    let AuditReport { seed, sampled, recounted, saved, .. } = *report;
    let differs = |Correction { unit, saved, recounted, run, .. }: &Correction| {
        format!("unit {unit} differs: run {run} saved {saved}, but the recount is {recounted}\n")
    };
    let verdict = if !report.disputed.is_empty() {
        format!("runs still disagree on {}", human::plural(report.disputed.len(), "unit"))
    } else if report.corrections.is_empty() {
        "all agree".to_owned()
    } else {
        human::plural(report.corrections.len(), "wrong subtotal")
    };
    let proof = match report.bad_share_bound {
        _ if !report.disputed.is_empty() => "audit on another machine, or drop the faulty run with 'merge --drop-run'".to_owned(),
        Some(0.0) => "every saved unit was recounted".to_owned(),
        // Rounded up, since it is a bound.
        Some(bound) => format!(
            "with 95% confidence, at most {:.2}% of the other saved units are wrong",
            (1e4 * bound).ceil() / 100.0
        ),
        None if !report.suspect_runs.is_empty() => format!(
            "these runs were caught in an error, so all their units are suspect: {}\n'nqueens merge' names the shards to run again",
            report.suspect_runs.join(", ")
        ),
        None if !report.corrections.is_empty() => {
            "the sample met a fault, so it proves nothing of the other units".to_owned()
        }
        None if sampled == 0 => {
            "no sample was drawn, so this proves nothing of the other units".to_owned()
        }
        None if report.fresh == 0 => {
            "every drawn unit was audited before, so this proves nothing new; use another seed"
                .to_owned()
        }
        None => match shard {
            Some(shard) => format!("this is shard {shard} of the audit; 'nqueens report' on all files says what the whole proves"),
            None => "the files have changed since the sample was drawn, so it proves nothing of the other units; begin a new audit".to_owned(),
        },
    };
    let corrections: String = report.corrections.iter().map(differs).collect();
    format!(
        "{corrections}recounted {recounted} of {saved} saved units, {sampled} drawn with seed {seed}: {verdict}\n{proof}"
    )
}
