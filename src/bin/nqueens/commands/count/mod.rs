//! `nqueens count`

mod devices;
pub mod printer;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use nqueens::{Board, Checkpoints, Counter, Error, FileProblem, Held, Notice, Shard};

use self::printer::Printer;
use crate::args::{
    BoardArgs, DeviceArgs, KernelArgs, Label, Sizes, Threads, bytes, checkpoint_files, duration,
};
use crate::exit::Exit;
use crate::state;
use crate::terminal::{self, Format, Monitor, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The board's size, from 0 to 32, or a range such as 4..8 (both ends count)
    #[arg(value_name = "N", allow_negative_numbers = true)]
    sizes: Option<Sizes>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernels: KernelArgs,
    /// How many first rows define a subtree; selects the method rows [default: 2 to 4, by n]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    split_rows: Option<usize>,
    /// Count up to rotation and reflection
    #[arg(long, conflicts_with = "shard")]
    unique: bool,
    /// Time a sample, and project the time and memory of what remains
    #[arg(long)]
    dry_run: bool,
    /// How long a dry run samples, such as 10m [default: up to 30 s]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "dry_run")]
    sample_time: Option<Duration>,
    /// The most that the whole process may use, such as 8G [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten, next_help_heading = "Long runs")]
    saving: Saving,
    #[command(flatten)]
    devices: DeviceArgs,
    /// List OpenCL's devices, and count nothing
    #[arg(long, help_heading = "GPUs", conflicts_with = "sizes")]
    list_devices: bool,
}

#[derive(clap::Args)]
struct Saving {
    /// Save to FILE and resume from it, or heed all files in FOLDER/ and add one [default: an automatic file, after 30 s]
    #[arg(long, value_name = "FILE|FOLDER/")]
    checkpoint: Option<PathBuf>,
    /// Save nothing, and resume nothing
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,
    /// Count part I of K, from 1; needs --checkpoint [default: the shard that the checkpoint names]
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// Leave out the shard's units that these files or folders hold; they are only read
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "shard")]
    skip_done: Vec<PathBuf>,
    /// Count by this plan, so that shards fit together across an upgrade
    #[arg(long, value_name = "ID")]
    plan: Option<String>,
    /// Save and stop with status 3 after this long, such as 45m, 12h or 2-12:00:00
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    label: Label,
}

pub fn run(args: &Args, monitor: &Monitor) -> anyhow::Result<Exit> {
    if args.list_devices {
        return devices::list(args.format);
    }
    let (saving, is_range) =
        (&args.saving, args.sizes.as_ref().is_some_and(|sizes| sizes.is_range));
    ensure!(
        !is_range
            || saving.checkpoint.is_none() && saving.shard.is_none() && !args.board.is_from_file(),
        "a checkpoint, a shard or a board file is of one n; give one n, not a range"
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
    ensure!(!args.unique || boards.iter().all(Board::is_symmetric), Error::NoSymmetry);
    monitor.catch_signals()?;
    args.kernels.lost_speed().inspect(|note| monitor.note(note));
    let mut command = Command { args, monitor, start: Instant::now(), held: Vec::new() };
    let mut printer = Printer { output: Output::new(args.format), monitor, names_size: is_range };
    for board in &boards {
        if let Err(error) = command.count(board, &mut printer) {
            return command.stopped(board.size(), error);
        }
    }
    command.settle(Held::release);
    Ok(monitor.verdict())
}

struct Command<'a> {
    args: &'a Args,
    monitor: &'a Monitor,
    start: Instant,
    /// The finished counts. Their files stay until every result is out.
    held: Vec<Held>,
}

impl<'a> Command<'a> {
    fn counter(&self, board: &Board, noun: &'static str) -> anyhow::Result<Counter<'a>> {
        let (args, saving, monitor) = (self.args, &self.args.saving, self.monitor);
        let mut counter = args
            .threads
            .apply(Counter::for_board(board))
            .method(args.kernels.method())
            .simd(args.kernels.simd())
            .cancel_token(monitor.token())
            .on_progress(monitor.meter(format!("n = {}", board.size()), noun))
            .on_notice(|notice| monitor.notice(notice));
        counter = args.split_rows.into_iter().fold(counter, Counter::split_rows);
        counter = args.memory.into_iter().fold(counter, Counter::memory);
        counter = args.sample_time.into_iter().fold(counter, Counter::sample_time);
        counter = args.devices.get().into_iter().fold(counter, Counter::devices);
        counter = saving.label.label.iter().fold(counter, Counter::label);
        counter = saving.plan.iter().fold(counter, Counter::plan);
        if let Some(limit) = saving.time_limit {
            let spent = if args.dry_run { Duration::ZERO } else { self.start.elapsed() };
            counter = counter.time_limit(limit.saturating_sub(spent));
        }
        if !saving.skip_done.is_empty() {
            counter = match monitor
                .read_checkpoints(&checkpoint_files(&saving.skip_done)?, args.memory)
            {
                Err(Error::NothingSaved) => counter,
                files => counter.skip_done(files?),
            };
        }
        Ok(match &saving.checkpoint {
            Some(path) => counter.checkpoint(path),
            None if saving.no_checkpoint => counter,
            None => counter.auto_checkpoint(state::folder()),
        })
    }

    fn count(&mut self, board: &Board, printer: &mut Printer<'_>) -> anyhow::Result<Exit> {
        let outcome = self.count_shard(board, self.args.saving.shard, printer);
        // Only the whole file shows whether it is still of one shard, or was joined with others.
        if let Some(Error::Checkpoint { path, problem: FileProblem::OtherShard { .. }, .. }) =
            outcome.as_ref().err().and_then(|error| error.downcast_ref())
            && self.args.saving.shard.is_none()
            && !self.args.unique
            && let Some(shard) = Checkpoints::read([path])?.status().shard
        {
            return self.count_shard(board, Some(shard), printer);
        }
        outcome
    }

    fn count_shard(
        &mut self,
        board: &Board,
        shard: Option<Shard>,
        printer: &mut Printer<'_>,
    ) -> anyhow::Result<Exit> {
        let size = board.size();
        let counter = self.counter(board, if self.args.dry_run { "s" } else { "units" })?;
        match (self.args.dry_run, shard) {
            (true, None) => printer.projection(&counter.project()?),
            (true, Some(shard)) => printer.projection(&counter.project_shard(shard)?),
            (false, Some(shard)) => printer.shard(&counter.run_shard(shard)?),
            (false, None) => {
                let (count, held) = counter.run_held()?;
                self.held.push(held);
                let found = || format!("n = {size} has {} solutions", count.solutions);
                let mut symmetric = None;
                if self.args.unique {
                    let turns = self.counter(board, "symmetric subtrees")?.run_symmetric();
                    symmetric = Some(turns.inspect_err(|_| {
                        terminal::warn(found() + ", but the unique ones are not counted yet");
                    })?);
                }
                printer
                    .count(&count, symmetric)
                    .with_context(|| found() + ", which cannot be written")
            }
        }
    }

    fn settle(&mut self, how: fn(Held) -> Vec<Notice>) {
        self.held.drain(..).flat_map(how).for_each(|notice| self.monitor.notice(&notice));
    }

    /// After an error, the files that exist stay. After a stop, every finished n gets one.
    fn stopped(&mut self, size: usize, error: anyhow::Error) -> anyhow::Result<Exit> {
        let is_automatic = self.args.saving.checkpoint.is_none();
        let error = if is_automatic { state::explain(error) } else { error };
        let exit = self.monitor.stopped(&format!("n = {size}"), error)?;
        self.settle(Held::keep);
        Ok(exit)
    }
}
