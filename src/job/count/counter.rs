//! Setting up a count.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::execute::CountJob;
use super::{Count, PartialCount};
use crate::board::Board;
use crate::checkpoint::{Checkpoints, Destination, Held, Notice, Shard};
#[cfg(feature = "gpu")]
use crate::device::Devices;
use crate::engine::Threads;
use crate::engine::{self, Progress, Projection, Symmetric};
use crate::error::Error;
use crate::job::open::Mode;
use crate::job::settings::Settings;
use crate::method::{Method, Plan, PlanId};
use crate::search::{CancelToken, SimdLevel};

/// Sets up a count. Each one has its own threads, so several can run at once.
///
/// ```
/// use nqueens::{Counter, Method, SimdLevel};
///
/// let count = Counter::new(12)
///     .method(Method::Rows)
///     .threads(2)
///     .simd(SimdLevel::Scalar)
///     .on_progress(|progress| eprintln!("{} of {}", progress.done, progress.total))
///     .run()?;
/// assert_eq!(count.solutions, 14_200);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[must_use = "a counter does nothing until it is run"]
pub struct Counter<'a> {
    size: usize,
    /// `None` is the open board of that size, which may yet prove too large.
    board: Option<Board>,
    method: Method,
    split_rows: Option<usize>,
    plan: Option<String>,
    done_elsewhere: Option<Checkpoints>,
    settings: Settings<'a>,
}

impl<'a> Counter<'a> {
    /// A count for the open board of this size. Settings are checked when it is run.
    pub fn new(size: usize) -> Self {
        Self {
            size,
            board: None,
            method: Method::Auto,
            split_rows: None,
            plan: None,
            done_elsewhere: None,
            settings: Settings::default(),
        }
    }

    /// A count for a board that may have fixed queens and blocked squares.
    pub fn for_board(board: &Board) -> Self {
        Self::new(0).on_board(board)
    }

    pub(crate) fn on_board(self, board: &Board) -> Self {
        Self { size: board.size(), board: Some(board.bare()), ..self }
    }

    fn board(&self) -> Result<Board, Error> {
        self.board.clone().map_or_else(|| Board::new(self.size), Ok)
    }

    /// A named checkpoint's plan overrides the defaults, but no explicit setting.
    fn choose_plan(&self, board: &Board) -> Result<PlanId, Error> {
        let allows = |id: PlanId| {
            [Method::Auto, id.method()].contains(&self.method)
                && self.split_rows.is_none_or(|split| id == PlanId::Rows { split })
        };
        if let Some(name) = &self.plan {
            let id = name.parse()?;
            return if allows(id) {
                Ok(id)
            } else {
                Err(Error::PlanConflict { plan: name.clone() })
            };
        }
        let elsewhere = self.done_elsewhere.as_ref().map(|files| files.subject().clone());
        match self.settings.destination.saved_subject().or(elsewhere) {
            Some(saved) if saved.board == *board && allows(saved.plan) => Ok(saved.plan),
            // An automatic file is named by its plan, and may be from before the last upgrade.
            _ => {
                let is_open_choice = self.method == Method::Auto && self.split_rows.is_none();
                let method = if is_open_choice && self.settings.hardware.devices.is_some() {
                    Method::Checkerboard
                } else {
                    self.method
                };
                let choice = PlanId::choose(board, method, self.split_rows)?;
                let suits = |&id: &PlanId| {
                    allows(id)
                        && (self.settings.hardware.devices.is_none() || id.method() == method)
                };
                let plans = choice.with_former_choices(board).into_iter().filter(suits);
                Ok(self.settings.destination.furthest(board, plans.collect()).unwrap_or(choice))
            }
        }
    }

    pub(super) fn make_plan(&self) -> Result<Plan, Error> {
        let board = self.board()?;
        let id = self.choose_plan(&board)?;
        Plan::new(board, id)
    }

    fn open(self, shard: Shard, mode: Mode) -> Result<CountJob<'a>, Error> {
        let (start, plan) = (Instant::now(), self.make_plan()?);
        CountJob::open(self.settings, (plan, shard), self.done_elsewhere, (mode, start))
    }

    /// The default is [`Method::Auto`].
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// How many first rows define a subtree. It selects [`Method::Rows`].
    ///
    /// The default is 2 up to n = 20, 3 up to n = 23, and then 4. A constrained board gets more if
    /// that would leave too few subtrees for many threads.
    pub fn split_rows(self, rows: usize) -> Self {
        Self { split_rows: Some(rows), ..self }
    }

    /// The default is [`default_threads`](crate::default_threads), as far as they fit in memory.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.hardware.threads = Some(Threads::Exactly(threads));
        self
    }

    /// Sets the most threads. It takes fewer if those do not fit in memory.
    pub fn max_threads(mut self, threads: usize) -> Self {
        self.settings.hardware.threads = Some(Threads::UpTo(threads));
        self
    }

    /// The most bytes that the count may use. The default is what the machine has free. Limits
    /// from control groups, `ulimit` and Slurm hold either way.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.hardware.memory = Some(bytes);
        self
    }

    /// How long a [projection](Self::project) samples. The default is at most 30 s.
    pub fn sample_time(mut self, time: Duration) -> Self {
        self.settings.sample_time = Some(time);
        self
    }

    /// Leaves out the units that `files` hold, and takes their plan by default. A whole count
    /// adds in their subtotals; a shard's sum and checkpoint are without them.
    pub fn skip_done(self, files: Checkpoints) -> Self {
        Self { done_elsewhere: Some(files), ..self }
    }

    /// The default is [`SimdLevel::best`].
    pub fn simd(mut self, level: SimdLevel) -> Self {
        self.settings.hardware.simd = Some(level);
        self
    }

    /// Counts on these devices, by [`Method::Checkerboard`]. Each must first pass a self-test. The
    /// [`threads`](Self::threads) then count random units again, and a difference ends the count.
    /// A device that the checkpoints show to have been caught in an error is left out.
    #[cfg(feature = "gpu")]
    pub fn devices(mut self, devices: Devices) -> Self {
        self.settings.hardware.devices = Some(Box::new(devices));
        self
    }

    #[cfg(test)]
    pub(crate) fn simulated_devices(
        mut self,
        devices: impl crate::engine::DeviceSource + 'static,
    ) -> Self {
        self.settings.hardware.devices = Some(Box::new(devices));
        self
    }

    /// Says in the checkpoint who or what ran the count. The first 80 characters are kept.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.settings.label = Some(label.into());
        self
    }

    /// Calls `callback` on the calling thread: at the start, many times a second, and at
    /// the end.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.settings.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// Stops the count, within about a second, once `token` is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.settings.watcher.cancel = token;
        self
    }

    /// Counts by the plan with this id, as [`Run::plan`](crate::Run::plan) gives it, so that
    /// shards fit together even if a later release prefers another.
    pub fn plan(self, id: impl Into<String>) -> Self {
        Self { plan: Some(id.into()), ..self }
    }

    /// Saves each finished unit to this file, and resumes from it. The default saves nothing.
    ///
    /// If the path is a folder, or ends in a slash, the run heeds every checkpoint there, and writes
    /// a new one. It then also settles by itself any unit on which runs disagree.
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.destination = Destination::named(path.into());
        self
    }

    /// Saves to a file in this folder once the run passes 30 s or is stopped, and resumes from
    /// it. A finished count's file is removed, or renamed if it holds over ten minutes of one core's
    /// work or differs from the published count. Trouble with the file is a [`Notice`], not an
    /// error, except at the start of a run with a [`time_limit`](Self::time_limit).
    pub fn auto_checkpoint(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.destination = Destination::automatic(folder.into());
        self
    }

    /// Saves and stops with [`Error::TimeLimit`] after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Calls `callback`, on the calling thread, with what happens to the checkpoint.
    pub fn on_notice(mut self, callback: impl FnMut(&Notice) + 'a) -> Self {
        self.settings.on_notice = Some(Box::new(callback));
        self
    }

    /// Counts.
    ///
    /// # Errors
    ///
    /// If a setting is impossible, the checkpoint cannot be used, the count does not fit in
    /// memory, or it is stopped.
    pub fn run(self) -> Result<Count, Error> {
        let (count, held, mut settings) = self.open(Shard::WHOLE, Mode::Real)?.count_whole()?;
        settings.tell(held.release());
        Ok(count)
    }

    /// As [`run`](Self::run), but an automatic checkpoint stays until the caller has put the
    /// result somewhere safe.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_held(mut self) -> Result<(Count, Held), Error> {
        if let Destination::Automatic { held, .. } = &mut self.settings.destination {
            *held = true;
        }
        let (count, held, _) = self.open(Shard::WHOLE, Mode::Real)?.count_whole()?;
        Ok((count, held))
    }

    /// Counts one shard. Its [`checkpoint`](Self::checkpoint) is what
    /// [`Checkpoints`](crate::Checkpoints) adds up.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), or if the checkpoint is an automatic one.
    pub fn run_shard(self, shard: Shard) -> Result<PartialCount, Error> {
        if matches!(self.settings.destination, Destination::Automatic { .. }) {
            return Err(Error::ShardNeedsFile);
        }
        self.open(shard, Mode::Real)?.count(false)
    }

    /// Counts the solutions that a rotation leaves unchanged, which with the total give the
    /// unique ones. This takes a small part of a count's time, and is never saved.
    ///
    /// # Errors
    ///
    /// If the board is not [symmetric](Board::is_symmetric), a setting is impossible, or the count is stopped.
    pub fn run_symmetric(mut self) -> Result<Symmetric, Error> {
        let board = self.board()?;
        if !board.is_symmetric() {
            return Err(Error::NoSymmetry);
        }
        let threads = self.settings.hardware.threads.map(Threads::most);
        engine::count_symmetric(
            &board,
            threads,
            self.settings.time_limit,
            &mut self.settings.watcher,
        )
    }

    /// Times a sample, and projects from it what the checkpoint, if any,
    /// leaves to count. It writes nothing. Progress is in seconds.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn project(self) -> Result<Projection, Error> {
        self.project_shard(Shard::WHOLE)
    }

    /// As [`project`](Self::project), for one shard.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn project_shard(self, shard: Shard) -> Result<Projection, Error> {
        self.open(shard, Mode::DryRun)?.project()
    }
}
