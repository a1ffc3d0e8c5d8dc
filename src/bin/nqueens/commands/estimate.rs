//! `nqueens estimate`

use std::time::Duration;

use clap::ValueEnum;
use nqueens::{Estimate, Estimator, MAX_ESTIMATE_SIZE, Sampling};

use crate::args::{BoardArgs, Threads, duration, size_up_to};
use crate::exit::Exit;
use crate::terminal::{self, Format, Monitor, Output, human};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size, from 0 to 1000, or up to 32 with the board's options
    #[arg(value_name = "N", value_parser = size_up_to::<MAX_ESTIMATE_SIZE>, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Draw this many boards [default: a few seconds' worth]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    samples: Option<u64>,
    /// Draw boards for this long instead, such as 10s
    #[arg(long, value_name = "TIME", value_parser = duration, conflicts_with = "samples")]
    time: Option<Duration>,
    /// With the same samples, a seed repeats an estimate [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How to draw the boards
    #[arg(long, default_value = "guided")]
    method: Method,
    #[command(flatten)]
    threads: Threads,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    board: BoardArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Guided,
    Uniform,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let (size, estimator) = match args.size {
        Some(size) if !args.board.is_given() => (size, Estimator::new(size)),
        size => args
            .board
            .board(size, monitor)
            .map(|board| (board.size(), Estimator::for_board(&board)))?,
    };
    let sampling = match args.method {
        Method::Guided => Sampling::Guided,
        Method::Uniform => Sampling::Uniform,
    };
    monitor.catch_signals()?;
    let mut estimator = estimator.sampling(sampling).cancel_token(monitor.token());
    estimator = args.threads.threads.into_iter().fold(estimator, Estimator::threads);
    estimator = args.samples.into_iter().fold(estimator, Estimator::samples);
    estimator = args.time.into_iter().fold(estimator, Estimator::time);
    estimator = args.seed.into_iter().fold(estimator, Estimator::seed);
    let estimate = estimator.on_progress(monitor.meter(format!("n = {size}"), "samples")).run()?;

    let Estimate { samples, hits, seed, .. } = estimate;
    Output::new(args.format).write(text(&estimate), &estimate)?;
    let time = human::seconds(estimate.elapsed.as_secs_f64());
    monitor.note(format_args!(
        "n = {size}: {time}, {sampling}, {}, seed {seed}",
        human::plural(samples, "sample")
    ));
    if hits == 0 {
        let remedy = if sampling == Sampling::Uniform {
            "draw more, or use the method guided"
        } else {
            "draw more, if the board has any"
        };
        terminal::warn(format_args!("no sample was a solution, so there is no estimate; {remedy}"));
    } else if !estimate.reliable {
        let effective = estimate.effective_samples;
        terminal::warn(format_args!(
            "about {effective:.0} of the samples carry most of the weight, so the interval cannot be trusted; draw more"
        ));
    }
    Ok(Exit::Done)
}

fn text(estimate: &Estimate) -> String {
    match [estimate.log10, estimate.log10_low, estimate.log10_high]
        .map(|log10| log10.map(human::power_of_ten))
    {
        [Some(estimate), Some(low), Some(high)] => {
            format!("{estimate} (95% interval {low} to {high})")
        }
        [_, _, Some(high)] => format!("no hit (below {high} with 95% confidence)"),
        _ => "no hit".to_owned(),
    }
}
