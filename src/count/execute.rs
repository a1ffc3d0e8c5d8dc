//! Carrying out what a [`Counter`] was set up for.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::work::Work;
use super::{Count, Counter, PartialCount, Run, audit_cost};
use crate::board::Board;
use crate::checkpoint::{Driver, Header, Held, Job, Notice, Records, RunInfo, Saver, Shard, Task};
use crate::error::Error;
use crate::machine::{Memory, usable_cpus};
use crate::method::{Method, Plan, PlanId};
use crate::run::{self, Engine, Projection, Published};
use crate::worker::{Fast, Fit, Threads};

/// A count makes further runs for the units that do not stand after its first: those that a caught
/// run had otherwise, and those that a verdict has reached meanwhile.
const MOST_RUNS: usize = 3;

/// What a count needs before it reads its own file.
struct Setup {
    header: Header,
    engine: Engine,
    /// Those of the files that it may skip.
    others: Option<Records>,
}

impl Counter<'_> {
    /// A named checkpoint's plan overrides the defaults, but no explicit setting.
    pub(super) fn choose_plan(&self, board: &Board) -> Result<PlanId, Error> {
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
        let elsewhere = self.done_elsewhere.as_ref().map(|files| files.job().clone());
        match self.destination.saved_job().or(elsewhere) {
            Some(job) if job.board == *board && allows(job.plan) => Ok(job.plan),
            // An automatic file is named by its plan, and may be from before the last upgrade.
            _ => {
                let is_open_choice = self.method == Method::Auto && self.split_rows.is_none();
                let method = if is_open_choice && self.devices.is_some() {
                    Method::Checkerboard
                } else {
                    self.method
                };
                let choice = PlanId::choose(board, method, self.split_rows)?;
                let suits =
                    |&id: &PlanId| allows(id) && (self.devices.is_none() || id.method() == method);
                let plans = choice.with_former_choices(board).into_iter().filter(suits);
                Ok(self.destination.furthest(board, plans.collect()).unwrap_or(choice))
            }
        }
    }

    fn prepare(&mut self, shard: Shard) -> Result<Setup, Error> {
        let board = self.board()?;
        let id = self.choose_plan(&board)?;
        let plan = Arc::new(Plan::new(board, id)?);
        let (header, files) = (Header { job: Job::of(&plan), shard }, self.done_elsewhere.take());
        let other_bytes: u64 =
            files.iter().flat_map(|files| files.inputs()).map(|(_, bytes)| bytes).sum();
        let file_bytes =
            Fit::bytes_for_files(&plan, self.destination.bytes(&header.job) + other_bytes);
        let others = files.map(|files| files.into_records(&header.job)).transpose()?;
        Ok(Setup { header, engine: self.engine(&plan, file_bytes)?, others })
    }

    /// The CPU's threads count, or else they check the devices.
    fn engine(&mut self, plan: &Arc<Plan>, file_bytes: u64) -> Result<Engine, Error> {
        let cards = self.devices.as_ref().map_or(Ok(Vec::new()), |devices| devices.open(plan))?;
        let wanted = match self.threads.unwrap_or_else(|| Threads::UpTo(usable_cpus())) {
            // A device must not wait for a CPU.
            Threads::UpTo(cpus) if cpus > 1 => {
                Threads::UpTo(cpus.saturating_sub(cards.len()).max(1))
            }
            threads => threads,
        };
        let other_bytes = file_bytes + cards.iter().map(|card| card.profile().bytes).sum::<u64>();
        let fit = Fit::within(plan, wanted, &Memory::limits(self.memory), other_bytes)?;
        if fit.threads < wanted.most() {
            (self.on_notice)(&Notice::FewerThreads { threads: fit.threads, wanted: wanted.most() });
        } else if fit.bytes_per_thread() < Fit::roomy(plan, 1).bytes_per_thread() {
            (self.on_notice)(&Notice::SmallerPieces { bytes: fit.bytes() });
        }
        if cards.is_empty() {
            Engine::fast(plan, fit, self.simd)
        } else {
            Engine::new(plan, cards, Some(Fast::new(plan, fit, self.simd)?))
        }
    }

    pub(super) fn count_whole(&mut self) -> Result<(Count, Held), Error> {
        let (PartialCount { partial_sum: solutions, run, .. }, saver) =
            self.count_units(Shard::WHOLE, true)?;
        let count = Count { solutions, published: Published::for_board(&self.board()?), run };
        let is_mismatch = count.matches_published() == Some(false);
        let held = Held::new(saver, count.run.total_elapsed, is_mismatch);
        Ok((count, held))
    }

    pub(super) fn count_shard(&mut self, shard: Shard) -> Result<PartialCount, Error> {
        Ok(self.count_units(shard, false)?.0)
    }

    fn count_units(
        &mut self,
        shard: Shard,
        is_total: bool,
    ) -> Result<(PartialCount, Saver), Error> {
        let start = Instant::now();
        let Setup { header, engine, others } = self.prepare(shard)?;
        let saver = Saver::open(&self.destination, header)?;
        let (time_earlier, resumed) = (saver.records().elapsed(), saver.records().has_begun());
        let mut work = Work::new(saver.records(), others.as_ref(), is_total).expect_agreement()?;
        let (watcher, on_notice, time_limit) =
            (&mut self.watcher, &mut self.on_notice, self.time_limit);
        let mut driver =
            Driver { saver, watcher, on_notice, start, time_limit, elapsed: Duration::ZERO };
        for _ in 0..MOST_RUNS {
            let skipped = (work.skipped > 0).then_some(work.skipped);
            let describe =
                &|info| RunInfo { shard: Some(shard), skipped, label: self.label.clone(), ..info };
            let (units, warnings) = (mem::take(&mut work.units), mem::take(&mut work.warnings));
            driver.run(
                &engine,
                Task { describe, warnings, units: &units, done: work.done },
                |_| Vec::new(),
            )?;
            drop(units);
            work = Work::new(driver.saver.records(), others.as_ref(), is_total);
            if work.units.is_empty() {
                break;
            }
        }
        let Work { units, done, skipped, partial_sum, total, caveat, .. } =
            work.expect_agreement()?;
        caveat.iter().for_each(&mut *driver.on_notice);
        let partial_sum = if is_total || !units.is_empty() { total? } else { partial_sum };
        let ((simd, threads), plan) = (engine.cpu(), &engine.plan);
        let run = Run {
            size: self.size,
            method: plan.id().method(),
            plan: plan.id().to_string(),
            units: done + skipped,
            simd,
            threads,
            elapsed: driver.elapsed,
            total_elapsed: time_earlier.saturating_add(driver.elapsed),
            resumed,
            units_skipped: skipped,
            checkpoint: driver.saver.path(),
            devices: engine.devices(),
        };
        Ok((PartialCount { partial_sum, shard, run }, driver.saver))
    }

    pub(super) fn sample_shard(mut self, shard: Shard) -> Result<Projection, Error> {
        let Setup { header, engine, others } = self.prepare(shard)?;
        let own = self.destination.peek(&header, &mut |notice| (self.on_notice)(&notice))?;
        let Work { units, .. } = Work::new(&own, others.as_ref(), false).expect_agreement()?;
        drop((own, others));
        let start = Instant::now();
        let mut projection = run::project(&engine, &units, self.sample_time, &mut self.watcher)?;
        audit_cost::add(&mut projection, (&engine, &units), start.elapsed(), &mut self.watcher)?;
        Notice::of_projection(&projection, self.time_limit).iter().for_each(self.on_notice);
        Ok(projection)
    }
}
