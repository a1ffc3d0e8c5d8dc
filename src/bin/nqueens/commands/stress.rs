//! `nqueens stress`

use std::time::Duration;

use nqueens::{Cpu, Fault, Interval, Stress};
use serde::Serialize;

use crate::args::{KernelArgs, Threads, duration};
use crate::exit::Exit;
use crate::terminal::{self, Format, Monitor, Output, human};

/// A score that ends this far below its start is worth a warning.
const THROTTLED: f64 = 0.9;

#[derive(clap::Args)]
pub struct Args {
    /// How long to keep at it
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "10m")]
    time: Duration,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernels: KernelArgs,
    /// How to write each interval, and the whole
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Line {
    start_seconds: f64,
    end_seconds: f64,
    score: f64,
    errors: u64,
    units: u64,
    whole: bool,
    /// In words, such as `CPU 5`.
    faulty: Vec<String>,
}

impl Line {
    fn new(interval: &Interval, whole: bool) -> Self {
        let name = |fault: &Fault| match fault.cpu {
            Some(cpu) => format!("CPU {cpu}"),
            None => format!("unpinned thread {}", fault.thread),
        };
        Self {
            start_seconds: interval.start.as_secs_f64(),
            end_seconds: interval.end.as_secs_f64(),
            score: interval.score,
            errors: interval.faults.iter().map(|fault| fault.errors).sum(),
            units: interval.units,
            whole,
            faulty: interval.faults.iter().map(name).collect(),
        }
    }

    fn text(&self) -> String {
        let Self { errors, units, .. } = self;
        let (label, time) =
            (if self.whole { "all" } else { "to" }, human::seconds(self.end_seconds));
        let faulty = if self.faulty.is_empty() {
            String::new()
        } else {
            format!(", on {}", self.faulty.join(", "))
        };
        format!(
            "{label:<3} {time:>8}  score {:>7}  errors {errors} of {units}{faulty}",
            human::score(self.score)
        )
    }

    fn exit(&self) -> Option<Exit> {
        (self.errors > 0).then_some(Exit::No)
    }
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    monitor.catch_signals()?;
    let (threads, simd, token) = (
        args.threads.threads.map_or_else(nqueens::default_threads, Ok)?,
        args.kernels.simd(),
        monitor.token(),
    );
    monitor.note(format_args!(
        "{} at {simd}, for {}",
        human::plural(threads, "thread"),
        human::seconds(args.time.as_secs_f64())
    ));
    let (mut output, mut written, mut scores) = (Output::new(args.format), Ok(()), Vec::new());
    let whole = Stress::new(args.time)
        .threads(threads)
        .method(args.kernels.method())
        .simd(simd)
        .cancel_token(monitor.token())
        .on_progress(monitor.meter("stress".to_owned(), "seconds"))
        .on_interval(|interval| {
            let line = Line::new(interval, false);
            scores.push(line.score);
            if let Err(error) = monitor.without_bar(|| output.write(line.text(), &line)) {
                written = Err(error);
                token.cancel();
            }
        })
        .run()?;

    let (cpu_share, whole) = (whole.cpu_share, Line::new(&whole, true));
    let written = written.and_then(|()| output.write(whole.text(), &whole));
    if let Some((early, late)) = fall(&scores) {
        let [early, late] = [early, late].map(human::score);
        terminal::warn(format_args!(
            "the score fell from {early} to {late}; the CPU is throttling, or is shared"
        ));
    }
    if whole.end_seconds >= 1.0 {
        terminal::warn_if_starved("the threads", cpu_share);
    }
    // Nothing that we can ask there tells whether the machine has more.
    if cfg!(windows) {
        monitor.note(format_args!(
            "on Windows this tests one group of {} CPUs; on a machine with more, run it in each, by 'start /node'",
            Cpu::detect().usable
        ));
    }
    // A closed pipe must not turn a no into a yes.
    if let Some(exit) = whole.exit() {
        terminal::tell(format_args!(
            "error: wrong results on {}; do not trust this machine with a count",
            whole.faulty.join(", ")
        ));
        return Ok(exit);
    }
    written?;
    Ok(monitor.signal().unwrap_or(Exit::Done))
}

/// The medians of the first and the last third of the scores, if the last is well below the first.
fn fall(scores: &[f64]) -> Option<(f64, f64)> {
    let median = |scores: &[f64]| {
        let mut sorted = scores.to_vec();
        sorted.sort_by(f64::total_cmp);
        sorted
            .get(sorted.len().checked_sub(1)? / 2)
            .zip(sorted.get(sorted.len() / 2))
            .map(|(low, high)| low.midpoint(*high))
    };
    let third = Some(scores.len() / 3).filter(|&third| third > 1)?;
    let (early, late) = (median(&scores[..third])?, median(&scores[scores.len() - third..])?);
    (late < THROTTLED * early).then_some((early, late))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_fall_is_one() {
        assert_eq!(fall(&[184.0, 163.0, 256.0, 201.0, 411.0]), None);
        assert_eq!(fall(&[100.0, 150.0, 100.0, 100.0, 100.0, 100.0, 100.0, 50.0, 100.0]), None);
        assert_eq!(fall(&[100.0, 100.0, 90.0, 80.0, 70.0, 70.0]), Some((100.0, 70.0)));
    }

    #[test]
    fn a_wrong_result_names_its_cpu_and_fails() {
        let faulty = vec!["CPU 5".to_owned()];
        let line = Line {
            start_seconds: 0.0,
            end_seconds: 30.0,
            score: 3210.4,
            errors: 2,
            units: 90,
            whole: true,
            faulty,
        };
        assert_eq!(line.text(), "all   30.0 s  score    3210  errors 2 of 90, on CPU 5");
        assert_eq!((line.exit(), Line { errors: 0, ..line }.exit()), (Some(Exit::No), None));
    }
}
