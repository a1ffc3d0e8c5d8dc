//! Choosing a board, and sweeping the thread counts.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::timing::{self, Lap, Timing};
use crate::board::Board;
use crate::machine::Cpu;
use crate::method::{Plan, PlanId};
use crate::run::{Engine, Pool, Watcher};
use crate::{CancelToken, Error, Method, Progress, Published, SimdLevel};

/// What the timed runs should take together when the board is chosen for the user.
const BUDGET: Duration = Duration::from_secs(55);
/// Each larger board takes about this many times as long.
const GROWTH: f64 = 6.0;
/// The first board that is timed to choose one: quick on any machine.
const FIRST_SIZE: usize = 12;
/// How many runs there are of each thread count, unless the user says.
const FEWEST_RUNS: usize = 3;
const MOST_RUNS: usize = 15;
const WARM_UP: Duration = Duration::from_secs(1);

/// Sets up a scaling benchmark: the same whole count on 1, 2, 4, … threads, again and again
/// in alternation, with every result verified. It never touches a checkpoint.
///
/// ```
/// let scaling = nqueens::Benchmark::new().size(12).threads([2]).runs(1).run()?;
/// let threads: Vec<usize> = scaling.timings.iter().map(|timing| timing.threads).collect();
/// assert_eq!(threads, [1, 2]);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Default)]
#[must_use = "a benchmark does nothing until it is run"]
pub struct Benchmark<'a> {
    size: Option<usize>,
    threads: Option<BTreeSet<usize>>,
    runs: Option<usize>,
    method: Method,
    simd: Option<SimdLevel>,
    pin: bool,
    watcher: Watcher<'a>,
}

/// What a [`Benchmark`] measured. Machines compare at equal size, method and version.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scaling {
    /// The board's size, n.
    pub size: usize,
    /// The method that ran: never [`Method::Auto`].
    pub method: Method,
    /// The vector level that ran.
    pub simd: SimdLevel,
    /// The units that the threads shared.
    pub units: u64,
    /// The machine.
    pub cpu: Cpu,
    /// Whether pinning was asked for, and every thread was pinned.
    pub pinned: bool,
    /// False if it was cancelled. The timings are then those of the finished runs.
    pub complete: bool,
    /// One for each number of threads, in ascending order.
    pub timings: Vec<Timing>,
}

impl<'a> Benchmark<'a> {
    /// A benchmark that takes about a minute.
    pub fn new() -> Self {
        Self::default()
    }

    /// The default is the largest board that fits the minute.
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    /// One thread is always measured. The default is 1, 2, 4, … and all usable CPUs.
    pub fn threads(self, threads: impl IntoIterator<Item = usize>) -> Self {
        Self { threads: Some(threads.into_iter().chain([1]).collect()), ..self }
    }

    /// How many runs of each, and at least one. The default is 3, or up to 15 if the board
    /// is chosen and they fit the minute.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs: Some(runs.max(1)), ..self }
    }

    /// As [`Counter::method`](crate::Counter::method).
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// As [`Counter::simd`](crate::Counter::simd).
    pub fn simd(self, level: SimdLevel) -> Self {
        Self { simd: Some(level), ..self }
    }

    /// Whether to pin each thread to a CPU, physical cores before their SMT siblings.
    pub fn pin(self, pin: bool) -> Self {
        Self { pin, ..self }
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress), in runs. The total is 0
    /// while it warms up.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// Ends the benchmark with the results so far, once `token` is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.watcher.cancel = token;
        self
    }

    /// Measures.
    ///
    /// # Errors
    ///
    /// If a setting is impossible, a count is wrong, or it is cancelled before any run is done.
    pub fn run(mut self) -> Result<Scaling, Error> {
        let (start, cpu) = (Instant::now(), Cpu::detect());
        let doubling = successors(Some(1), |threads| Some(2 * threads))
            .take_while(|&threads| threads < cpu.usable);
        let sweep = self.threads.take().unwrap_or_else(|| doubling.chain([cpu.usable]).collect());
        sweep.iter().try_for_each(|&threads| Pool::check_threads(threads))?;
        // With perfect scaling, a round of the sweep takes this many one-thread times.
        let share = |threads: usize| 1.0 / threads.min(cpu.usable) as f64;
        let round: f64 = sweep.iter().copied().map(share).sum();

        let (size, runs) = match self.size {
            Some(size) => (size, self.runs.unwrap_or(FEWEST_RUNS)),
            None => self.choose_board(round, start)?,
        };
        let plan = self.plan(size)?;
        let (most, _) = self.engine(sweep.last().copied().unwrap_or(1))?;
        let units: Vec<u64> = (0..plan.units()).collect();
        let warm_at = Instant::now() + WARM_UP;
        most.count(&plan, &units, |_| {
            self.watcher.report(Progress {
                done: 0,
                total: 0,
                elapsed: start.elapsed(),
                remaining: None,
            })?;
            if Instant::now() < warm_at {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        let simd = most.level();
        drop(most);

        let (mut laps, mut pinned, mut expected) =
            (Vec::<Lap>::new(), self.pin, Published::for_size(size).map(|known| known.solutions));
        let total = (runs as u64).saturating_mul(sweep.len() as u64);
        for &threads in std::iter::repeat_n(&sweep, runs).flatten() {
            let (work, time) = laps.iter().fold((0.0, 0.0), |(work, time), lap| {
                (work + share(lap.threads), time + lap.wall.as_secs_f64())
            });
            let left = Duration::try_from_secs_f64(time / work * (round * runs as f64 - work)).ok();
            let (engine, is_pinned) = self.engine(threads)?;
            let progress = Progress {
                done: laps.len() as u64,
                total,
                elapsed: start.elapsed(),
                remaining: left,
            };
            match self.lap(&engine, &plan, progress, &mut expected) {
                Err(Error::Cancelled) if !laps.is_empty() => break,
                lap => laps.push(lap?),
            }
            pinned &= is_pinned;
        }
        let (method, complete) = (plan.id().method(), laps.len() as u64 == total);
        Ok(Scaling {
            size,
            method,
            simd,
            units: plan.units(),
            cpu,
            pinned,
            complete,
            timings: timing::summarise(laps),
        })
    }

    fn plan(&self, size: usize) -> Result<Plan, Error> {
        let board = Board::new(size)?;
        let id = PlanId::choose(&board, self.method, None)?;
        Plan::new(board, id)
    }

    /// Also says whether its threads are pinned.
    fn engine(&self, threads: usize) -> Result<(Engine, bool), Error> {
        let engine = Engine::new(Some(threads), self.simd)?;
        let pinned = self.pin && engine.pool.pin();
        Ok((engine, pinned))
    }

    /// Times larger and larger boards on one thread, until the next would not fit the budget.
    fn choose_board(&mut self, round: f64, start: Instant) -> Result<(usize, usize), Error> {
        let (engine, fewest) = (self.engine(1)?.0, self.runs.unwrap_or(FEWEST_RUNS));
        let mut size = FIRST_SIZE;
        loop {
            let progress =
                Progress { done: 0, total: 0, elapsed: start.elapsed(), remaining: None };
            let lap = self.lap(
                &engine,
                &self.plan(size)?,
                progress,
                &mut Published::for_size(size).map(|known| known.solutions),
            )?;
            let rounds_that_fit =
                BUDGET.saturating_sub(start.elapsed()).div_duration_f64(lap.wall) / round;
            if rounds_that_fit < GROWTH * fewest as f64 {
                return Ok((
                    size,
                    self.runs.unwrap_or((rounds_that_fit as usize).clamp(FEWEST_RUNS, MOST_RUNS)),
                ));
            }
            size += 1;
        }
    }

    /// Times one whole count. With no published count, each must equal the first.
    fn lap(
        &mut self,
        engine: &Engine,
        plan: &Plan,
        before: Progress,
        expected: &mut Option<u128>,
    ) -> Result<Lap, Error> {
        let units: Vec<u64> = (0..plan.units()).collect();
        let (start, cpu_start, mut found, mut done) =
            (Instant::now(), ProcessTime::try_now(), 0, 0);
        engine.count(plan, &units, |finished| {
            found += finished.iter().map(|unit| unit.subtotal).sum::<u128>();
            done += finished.len();
            let remaining = before.remaining.map(|left| left.saturating_sub(start.elapsed()));
            self.watcher.report(Progress {
                elapsed: before.elapsed + start.elapsed(),
                remaining,
                ..before
            })
        });
        let (wall, cpu) =
            (start.elapsed(), cpu_start.and_then(|start| start.try_elapsed()).unwrap_or_default());
        match *expected.get_or_insert(found) {
            _ if done < units.len() => Err(Error::Cancelled),
            expected if expected != found => {
                Err(Error::WrongCount { size: plan.board().size(), found, expected })
            }
            _ => Ok(Lap { threads: engine.threads(), wall, cpu }),
        }
    }
}
