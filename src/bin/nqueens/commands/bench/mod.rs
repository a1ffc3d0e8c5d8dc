//! `nqueens bench`

mod devices;
mod report;

use std::ops::RangeInclusive;

use nqueens::{Benchmark, MAX_SIZE};

use crate::args::{DeviceArgs, KernelArgs, Label, size_up_to, thread_count, thread_range};
use crate::exit::Exit;
use crate::scores::Row;
use crate::terminal::{self, Format, Monitor, SvgFile};

/// From here on, a board takes one thread a quarter of an hour or more.
const LONG_BOARD: usize = 23;

#[derive(clap::Args)]
pub struct Args {
    /// Time this whole board [default: fixed work, the same on every machine]
    #[arg(value_name = "N", value_parser = size_up_to::<MAX_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Thread counts, such as 1..8,16 [default: 1, 2, 4, …, the physical cores, and all CPUs]
    #[arg(short = 'j', long, value_name = "LIST", value_parser = thread_range, value_delimiter = ',', conflicts_with = "device")]
    threads: Vec<RangeInclusive<usize>>,
    /// The fewest threads to measure, to which speed-ups refer [default: 1]
    #[arg(long, value_name = "T", value_parser = thread_count, conflicts_with = "device")]
    baseline: Option<usize>,
    /// Runs of each thread count or device, up to 10000 [default: 3, or with no N what fits the time]
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    runs: Option<u16>,
    #[command(flatten)]
    kernels: KernelArgs,
    /// Pin threads to CPUs, physical cores before their SMT siblings
    #[arg(long, conflicts_with = "device")]
    pin: bool,
    /// How to write the results
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also plot the speed-up, or devices' scores, to an SVG file; - draws to standard output instead of the results
    #[arg(long, value_name = "FILE")]
    plot: Option<SvgFile>,
    #[command(flatten)]
    label: Label,
    #[command(flatten)]
    devices: DeviceArgs,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    monitor.catch_signals()?;
    let mut benchmark =
        Benchmark::new().method(args.kernels.method()).simd(args.kernels.simd()).pin(args.pin);
    benchmark = args.size.into_iter().fold(benchmark, Benchmark::size);
    benchmark = args.runs.into_iter().map(usize::from).fold(benchmark, Benchmark::runs);
    if let Some(devices) = args.devices.get() {
        let results = benchmark
            .cancel_token(monitor.token())
            .on_progress(monitor.meter("bench".to_owned(), "runs"))
            .on_notice(|notice| monitor.notice(notice))
            .run_on(&devices);
        return match results {
            Ok(results) => devices::report(
                results,
                (args.label.label.as_deref(), args.format, args.plot.as_ref()),
                monitor,
            ),
            Err(error) => monitor.stopped("bench", error.into()),
        };
    }
    if !args.threads.is_empty() {
        benchmark = benchmark.threads(args.threads.iter().cloned().flatten());
    }
    benchmark = args.baseline.into_iter().fold(benchmark, Benchmark::baseline);
    if args.baseline.is_none() && args.size.is_some_and(|size| size >= LONG_BOARD) {
        monitor.note("this board may take hours on one thread; --baseline T starts at T threads");
    }
    args.kernels.lost_speed().into_iter().for_each(|note| monitor.note(note));
    let scaling = benchmark
        .cancel_token(monitor.token())
        .on_progress(monitor.meter("bench".to_owned(), "runs"))
        .run()?;

    // The results took long, so neither kind of output may cost the other.
    let rows = Row::all(&scaling, args.label.label.as_deref());
    let printed = if args.plot.as_ref().is_some_and(SvgFile::is_stdout) {
        monitor.note(report::table(&scaling, &rows));
        Ok(())
    } else {
        report::write(&scaling, &rows, args.format)
    };
    if args.size.is_some() {
        report::findings(&scaling).into_iter().for_each(|finding| monitor.note(finding));
    }
    report::warn(&scaling, args.pin);
    terminal::warn_if_starved("the threads", Row::cpu_share(&rows));
    if let Some(file) = &args.plot {
        file.write(&report::plot(&scaling, &rows).svg()?)?;
    }
    printed?;
    Ok(monitor.signal().filter(|_| !scaling.complete).unwrap_or(Exit::Done))
}
