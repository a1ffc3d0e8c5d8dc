//! `nqueens bench`

mod plot;
mod report;

use nqueens::{Benchmark, MAX_SIZE};

use crate::args::{Engine, size_up_to, thread_count};
use crate::exit::Exit;
use crate::terminal::{Format, Monitor, SvgFile};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size; compare machines at equal N [default: what fits a minute]
    #[arg(value_name = "N", value_parser = size_up_to::<MAX_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Thread counts, such as 1,2,4; one thread is always measured [default: 1, 2, 4, … and all CPUs]
    #[arg(short = 'j', long, value_name = "LIST", value_parser = thread_count, value_delimiter = ',')]
    threads: Vec<usize>,
    /// Runs of each thread count, up to 10000 [default: 3, or with no N what fits a minute]
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    runs: Option<u16>,
    #[command(flatten)]
    engine: Engine,
    /// Pin threads to CPUs, physical cores before their SMT siblings
    #[arg(long)]
    pin: bool,
    /// How to write the results
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also plot the speed-up to an SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<SvgFile>,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    monitor.catch_signals()?;
    let mut benchmark =
        Benchmark::new().method(args.engine.method()).simd(args.engine.simd()).pin(args.pin);
    benchmark = args.size.into_iter().fold(benchmark, Benchmark::size);
    benchmark = args.runs.into_iter().map(usize::from).fold(benchmark, Benchmark::runs);
    if !args.threads.is_empty() {
        benchmark = benchmark.threads(args.threads.iter().copied());
    }
    let scaling = benchmark
        .cancel_token(monitor.token())
        .on_progress(monitor.meter("bench".to_owned(), "runs"))
        .run()?;

    // The results took long, so neither kind of output may cost the other.
    let printed = report::write(&scaling, args.format);
    report::warn(&scaling, args.pin);
    if let Some(file) = &args.plot {
        file.write(&plot::speedup(&scaling)?)?;
    }
    printed?;
    Ok(monitor.signal().filter(|_| !scaling.complete).unwrap_or(Exit::Done))
}
