//! Sweeping the thread counts.

use std::collections::BTreeSet;
use std::time::Instant;

#[cfg(feature = "gpu")]
use super::devices;
use super::result::Scaling;
use super::schedule::{Schedule, doubling};
use super::timing;
use super::workload::Workload;
use crate::checkpoint::Notice;
use crate::engine::{Callback, Hardware, Progress, Threads, Watcher};
use crate::error::Error;
use crate::machine::{Cpu, check_threads};
use crate::method::Method;
use crate::search::{CancelToken, SimdLevel};

/// Sets up a scaling benchmark: the same work on 1, 2, 4, … threads, again and again in
/// alternation, with every result verified. It never touches a checkpoint.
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
    baseline: Option<usize>,
    runs: Option<usize>,
    method: Method,
    hardware: Hardware,
    pin: bool,
    watcher: Watcher<'a>,
    on_notice: Option<Callback<'a, Notice>>,
}

impl<'a> Benchmark<'a> {
    /// A benchmark that takes under two minutes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Times this whole board. The default is a fixed set of units, which is the same on
    /// every machine, and is repeated as often as the threads need.
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    /// The baseline is always measured. The default is 1, 2, 4, …, the physical cores, and all usable CPUs.
    pub fn threads(self, threads: impl IntoIterator<Item = usize>) -> Self {
        Self { threads: Some(threads.into_iter().collect()), ..self }
    }

    /// The fewest threads to measure, to which speed-ups refer. The default is 1.
    pub fn baseline(self, threads: usize) -> Self {
        Self { baseline: Some(threads), ..self }
    }

    /// How many runs of each, and at least one. The default is 3 of a whole board, and up to 5 of the fixed work.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs: Some(runs.max(1)), ..self }
    }

    /// As [`Counter::method`](crate::Counter::method).
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// As [`Counter::simd`](crate::Counter::simd).
    pub fn simd(mut self, level: SimdLevel) -> Self {
        self.hardware.simd = Some(level);
        self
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

    /// Called with any news of devices, such as their tuning.
    pub fn on_notice(mut self, callback: impl FnMut(&Notice) + 'a) -> Self {
        self.on_notice = Some(Box::new(callback));
        self
    }

    /// Scores each of these `devices` in turn, in the place of the CPU. With no [`size`](Self::size), one
    /// takes about two minutes at most. A device that fails has its error in the place of its result.
    ///
    /// # Errors
    ///
    /// If a setting is impossible, there is no such device, or it is cancelled before any run is done.
    #[cfg(feature = "gpu")]
    pub fn run_on(
        mut self,
        devices: &crate::device::Devices,
    ) -> Result<Vec<Result<Scaling, Error>>, Error> {
        devices::check_method(self.method)?;
        let tell = &mut |notice: &Notice| self.on_notice.iter_mut().for_each(|tell| tell(notice));
        devices::score((devices, &self.hardware), (self.size, self.runs), &mut self.watcher, tell)
    }

    /// Measures the CPU.
    ///
    /// # Errors
    ///
    /// If a setting is impossible, a count is wrong, or it is cancelled before any run is done.
    pub fn run(mut self) -> Result<Scaling, Error> {
        let (start, cpu, baseline) = (Instant::now(), Cpu::detect(), self.baseline.unwrap_or(1));
        let mut sweep =
            self.threads.take().unwrap_or_else(|| doubling(cpu.usable_cores, cpu.usable).collect());
        sweep.insert(baseline);
        sweep.iter().try_for_each(|&threads| check_threads(threads))?;
        let sweep = Vec::from_iter(sweep.split_off(&baseline));
        let most = sweep.last().copied().unwrap_or(baseline);
        self.hardware.threads = Some(Threads::Exactly(most));
        let mut workload = Workload::new(self.size, self.method, &self.hardware)?;

        let engine = workload.engine(&self.hardware, most)?;
        workload.warm_up(&engine, || {
            self.watcher.report(Progress {
                done: 0,
                total: 0,
                elapsed: start.elapsed(),
                remaining: None,
            })
        })?;
        let (simd, mut pinned) = (engine.cpu().0, self.pin);
        drop(engine);

        let mut schedule = Schedule::new(sweep, cpu.usable, workload.fixed.is_some(), self.runs);
        while let Some((threads, repeats)) = schedule.next() {
            let engine = workload.engine(&self.hardware, threads)?;
            pinned &= self.pin && engine.pool.pin().iter().all(Option::is_some);
            let (done, total) = (schedule.laps.len() as u64, schedule.total() as u64);
            let (began, left) = (Instant::now(), schedule.remaining());
            let tick = || {
                let remaining = left.map(|left| left.saturating_sub(began.elapsed()));
                self.watcher.report(Progress { done, total, elapsed: start.elapsed(), remaining })
            };
            match workload.lap(&engine, repeats, tick) {
                Err(Error::Cancelled) if done > 0 => break,
                lap => schedule.record(lap?, start.elapsed()),
            }
        }
        Ok(Scaling {
            size: workload.plan.board().size(),
            method: workload.plan.id().method(),
            simd,
            units: workload.units(1).len() as u64,
            workload: workload.name,
            cpu,
            pinned,
            complete: schedule.next().is_none(),
            timings: timing::summarise(schedule.laps),
            device: None,
        })
    }
}
