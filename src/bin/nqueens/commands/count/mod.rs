//! `nqueens count`

pub mod report;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use nqueens::{Board, Counter, Error, Shard};

use self::report::Report;
use crate::args::{BoardArgs, Engine, Sizes, Threads, duration};
use crate::exit::Exit;
use crate::state;
use crate::terminal::{self, Format, Monitor, Records};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size, from 0 to 32, or a range such as 4..8 (both ends count)
    #[arg(value_name = "N", allow_negative_numbers = true)]
    sizes: Option<Sizes>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: Engine,
    /// How many first rows define a subtree; selects the method rows [default: 2 to 4, by n]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    split_rows: Option<usize>,
    /// Count up to rotation and reflection
    #[arg(long, conflicts_with = "shard")]
    unique: bool,
    /// Time a sample, and project the time and memory of what remains
    #[arg(long)]
    dry_run: bool,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten, next_help_heading = "Long runs")]
    saving: Saving,
}

#[derive(clap::Args)]
struct Saving {
    /// Save to FILE and resume from it [default: an automatic file, after 30 s]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Save nothing, and resume nothing
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,
    /// Count part I of K, from 1; needs --checkpoint
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// Count by this plan, so that shards fit together across an upgrade
    #[arg(long, value_name = "ID")]
    plan: Option<String>,
    /// Save and stop with status 3 after this long, such as 90s, 45m or 12h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    let (saving, is_range) =
        (&args.saving, args.sizes.as_ref().is_some_and(|sizes| sizes.is_range));
    ensure!(
        !is_range
            || saving.checkpoint.is_none() && saving.shard.is_none() && !args.board.is_given(),
        "a checkpoint, a shard or a board is of one n; give one n, not a range"
    );
    ensure!(
        saving.shard.is_none() || saving.checkpoint.is_some() || args.dry_run,
        "a shard's result is its checkpoint; add --checkpoint FILE"
    );
    let boards = match &args.sizes {
        Some(sizes) => sizes
            .all
            .clone()
            .map(|size| args.board.board(Some(size), monitor))
            .collect::<anyhow::Result<_>>()?,
        None => vec![args.board.board(None, monitor)?],
    };
    ensure!(!args.unique || boards.iter().all(Board::is_open), Error::NoSymmetry);
    monitor.catch_signals()?;
    let command = Command { args, monitor, threads: args.threads.get()?, start: Instant::now() };
    let mut report = Report { records: Records::new(args.format), monitor, names_size: is_range };
    let mut exit = Exit::Done;
    for board in &boards {
        match command.count(board, &mut report) {
            Ok(Exit::Done) => {}
            Ok(other) => exit = other,
            Err(error) => return command.stopped(board.size(), error),
        }
    }
    Ok(exit)
}

struct Command<'a> {
    args: &'a Args,
    monitor: &'a Monitor,
    threads: usize,
    start: Instant,
}

impl<'a> Command<'a> {
    fn counter(&self, board: &Board, noun: &'static str) -> Counter<'a> {
        let (Args { engine, split_rows, saving, .. }, monitor) = (self.args, self.monitor);
        let mut counter = Counter::for_board(board)
            .method(engine.method())
            .simd(engine.simd())
            .threads(self.threads)
            .cancel_token(monitor.token())
            .on_progress(monitor.meter(format!("n = {}", board.size()), noun))
            .on_notice(|notice| monitor.notice(notice));
        counter = split_rows.iter().copied().fold(counter, Counter::split_rows);
        counter = saving.plan.iter().fold(counter, Counter::plan);
        if let Some(limit) = saving.time_limit {
            counter = counter.time_limit(limit.saturating_sub(self.start.elapsed()));
        }
        match &saving.checkpoint {
            Some(path) => counter.checkpoint(path),
            None if saving.no_checkpoint => counter,
            None => counter.auto_checkpoint(state::folder()),
        }
    }

    fn count(&self, board: &Board, report: &mut Report<'_>) -> anyhow::Result<Exit> {
        let size = board.size();
        match (self.args.dry_run, self.args.saving.shard) {
            (true, None) => report.projection(size, &self.counter(board, "s").project()?),
            (true, Some(shard)) => {
                report.projection(size, &self.counter(board, "s").project_shard(shard)?)
            }
            (false, Some(shard)) => report.shard(&self.counter(board, "units").run_shard(shard)?),
            (false, None) => {
                let count = self.counter(board, "units").run()?;
                let symmetric = self
                    .args
                    .unique
                    .then(|| self.counter(board, "symmetric subtrees").run_symmetric());
                let symmetric = symmetric.transpose().inspect_err(|_| {
                    terminal::warn(format_args!(
                        "n = {size} has {} solutions, but the unique ones are not counted yet",
                        count.solutions
                    ));
                })?;
                report.count(&count, symmetric)
            }
        }
    }

    /// Says how to go on if the count was stopped. Any other error stays one.
    fn stopped(&self, size: usize, error: anyhow::Error) -> anyhow::Result<Exit> {
        let (exit, how) = match (error.downcast_ref(), self.monitor.signal()) {
            (Some(Error::Cancelled), Some(exit)) => (exit, "stopped"),
            (Some(Error::TimeLimit { new_units, .. }), _) => {
                if *new_units == 0 {
                    terminal::warn("no unit finished within the time limit; allow more time");
                }
                (Exit::Unfinished, "stopped at the time limit")
            }
            _ => bail!(error),
        };
        match self.monitor.saved() {
            Some(saved) => terminal::tell(format_args!(
                "n = {size}: {how}; {saved}\nto continue, run the same command again"
            )),
            None => self.monitor.note(format_args!("n = {size}: {how}; nothing is saved")),
        }
        Ok(exit)
    }
}
