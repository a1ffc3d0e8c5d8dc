//! `nqueens stress`

use std::time::Duration;

use nqueens::{Cpu, Fault, Interval, Stress};
use serde::Serialize;

use crate::args::{DeviceArgs, KernelArgs, Threads, duration};
use crate::exit::Exit;
use crate::terminal::{self, Format, Monitor, Output, human};

/// A score that ends this far below its start is worth a warning.
const THROTTLED: f64 = 0.9;

#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.conflicts_with("device")))]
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
    #[command(flatten)]
    devices: DeviceArgs,
}

#[derive(Default, Serialize)]
struct Line {
    start_seconds: f64,
    end_seconds: f64,
    score: f64,
    errors: u64,
    units: u64,
    whole: bool,
    /// In words, such as `CPU 5`.
    faulty: Vec<String>,
    device: Option<String>,
    device_number: Option<usize>,
    address: Option<String>,
}

impl Line {
    fn new(interval: &Interval, whole: bool) -> Self {
        let name = |fault: &Fault| match fault.cpu {
            Some(cpu) => format!("CPU {cpu}"),
            None => format!("unpinned thread {}", fault.thread),
        };
        let device = interval.device.as_ref();
        Self {
            start_seconds: interval.start.as_secs_f64(),
            end_seconds: interval.end.as_secs_f64(),
            score: interval.score,
            errors: interval.faults.iter().map(|fault| fault.errors).sum(),
            units: interval.units,
            whole,
            faulty: match device {
                Some(device) => Vec::from_iter(interval.faults.first().map(|_| device.to_string())),
                None => interval.faults.iter().map(name).collect(),
            },
            device: device.map(|it| it.name.clone()),
            device_number: device.map(|it| it.number),
            address: device.and_then(|it| it.address.clone()),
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
        let device = self.device_number.map(|it| format!("  device {it}")).unwrap_or_default();
        format!(
            "{label:<3} {time:>8}{device}  score {:>7}  errors {errors} of {units}{faulty}",
            human::score(self.score)
        )
    }

    fn exit(&self) -> Option<Exit> {
        (self.errors > 0).then_some(Exit::No)
    }
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    monitor.catch_signals()?;
    let (devices, simd, token) = (args.devices.get(), args.kernels.simd(), monitor.token());
    let mut stress = Stress::new(args.time).method(args.kernels.method()).simd(simd);
    if devices.is_none() {
        let threads = args.threads.threads.map_or_else(nqueens::default_threads, Ok)?;
        let time = human::seconds(args.time.as_secs_f64());
        monitor.note(format_args!("{} at {simd}, for {time}", human::plural(threads, "thread")));
        stress = stress.threads(threads);
    }
    let (mut output, mut written, mut scores) = (Output::new(args.format), Ok(()), Vec::new());
    let stress = stress
        .cancel_token(monitor.token())
        .on_progress(monitor.meter("stress".to_owned(), "seconds"))
        .on_notice(|notice| monitor.notice(notice))
        .on_interval(|interval| {
            let line = Line::new(interval, false);
            scores.push(line.score);
            if let Err(error) = monitor.without_bar(|| output.write(line.text(), &line)) {
                written = Err(error);
                token.cancel();
            }
        });
    let wholes = match &devices {
        Some(devices) => stress.run_on(devices),
        None => stress.run().map(|whole| vec![whole]),
    };
    let wholes = match wholes {
        Ok(wholes) => wholes,
        Err(error) => return monitor.stopped("stress", error.into()),
    };

    let lines = Vec::from_iter(wholes.iter().map(|whole| Line::new(whole, true)));
    let written =
        written.and_then(|()| lines.iter().try_for_each(|it| output.write(it.text(), it)));
    for (place, whole) in wholes.iter().enumerate() {
        warn(whole, &Vec::from_iter(scores.iter().copied().skip(place).step_by(wholes.len())));
    }
    // Nothing that we can ask there tells whether the machine has more.
    if cfg!(windows) && devices.is_none() {
        monitor.note(format_args!(
            "on Windows this tests one group of {} CPUs; on a machine with more, run it in each, by 'start /node'",
            Cpu::detect().usable
        ));
    }
    // A closed pipe must not turn a no into a yes.
    if let Some(exit) = lines.iter().find_map(Line::exit) {
        let faulty = Vec::from_iter(lines.iter().flat_map(|line| line.faulty.clone())).join(", ");
        let what = if devices.is_some() { "faults" } else { "wrong results" };
        terminal::tell(format_args!(
            "error: {what} on {faulty}; do not trust this machine with a count"
        ));
        return Ok(exit);
    }
    written?;
    Ok(monitor.signal().unwrap_or(Exit::Done))
}

/// Tells what is amiss with the CPU or one device, given its `scores` in each interval.
fn warn(whole: &Interval, scores: &[f64]) {
    if let Some(failure) = &whole.failure {
        terminal::warn(failure);
    } else if let Some((early, late)) = fall(scores) {
        let [early, late] = [early, late].map(human::score);
        let subject = whole.device.as_ref().map_or("the CPU".to_owned(), ToString::to_string);
        terminal::warn(format_args!(
            "the score fell from {early} to {late}; {subject} is throttling, or is shared"
        ));
    }
    if whole.device.is_none() && whole.end >= Duration::from_secs(1) {
        terminal::warn_if_starved("the threads", whole.cpu_share);
    }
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
            end_seconds: 30.0,
            score: 3210.4,
            errors: 2,
            units: 90,
            whole: true,
            faulty,
            ..Line::default()
        };
        assert_eq!(line.text(), "all   30.0 s  score    3210  errors 2 of 90, on CPU 5");
        assert_eq!((line.exit(), Line { errors: 0, ..line }.exit()), (Some(Exit::No), None));
    }
}
