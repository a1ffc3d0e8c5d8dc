//! Carrying out what a [`Counter`] was set up for.

use std::time::Instant;

use super::{Count, Counter, PartialCount, Run};
use crate::board::Board;
use crate::checkpoint::{Driver, Header, Held, Job, Ledger, Notice, RunInfo, Saver, Shard};
use crate::error::Error;
use crate::machine::{Memory, usable_cpus};
use crate::method::{Edition, Method, Plan, PlanId};
use crate::run::{self, Engine, Projection, Published, Threads};

/// What earlier runs leave to this one.
struct Work {
    units: Vec<u64>,
    /// The shard's units that its own file holds, and those that only other files do.
    done: u64,
    skipped: u64,
    /// Over those that count towards the result.
    sum: u128,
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
                let choose =
                    |edition| PlanId::choose_as_of(edition, board, self.method, self.split_rows);
                let plans = Edition::all().map(choose).collect::<Result<Vec<_>, _>>()?;
                Ok(self.destination.furthest(board, plans).unwrap_or(choose(Edition::NEWEST)?))
            }
        }
    }

    fn prepare(&mut self, shard: Shard) -> Result<(Plan, Header, Engine), Error> {
        let board = self.board()?;
        let id = self.choose_plan(&board)?;
        let mut plan = Plan::new(board, id)?;
        let header = Header { job: Job::of(&plan), shard };
        self.done_elsewhere.as_ref().map(|files| files.ledger_of(&header.job)).transpose()?;
        let wanted = self.threads.unwrap_or_else(|| Threads::UpTo(usable_cpus()));
        let unconfined = plan.memory(1);
        let threads = run::fit(&mut plan, wanted, &Memory::limits(self.memory))?;
        if threads < wanted.most() {
            (self.on_notice)(&Notice::FewerThreads { threads, wanted: wanted.most() });
        } else if plan.memory(1) < unconfined {
            (self.on_notice)(&Notice::SmallerPieces { bytes: plan.memory(threads) });
        }
        Ok((plan, header, Engine::new(Some(threads), self.simd)?))
    }

    /// It lets go of the other files' records, which may be large.
    fn work(&mut self, earlier: &mut Ledger, is_total: bool) -> Result<Work, Error> {
        let files = self.done_elsewhere.take();
        let others =
            files.as_ref().map(|files| files.ledger_of(&earlier.header.job)).transpose()?;
        others.inspect(|others| earlier.heed(others));
        let (skipped, units): (Vec<u64>, Vec<u64>) = earlier
            .missing(earlier.own_units())
            .partition(|&unit| others.is_some_and(|others| others.has(unit)));
        let mut sum = earlier.sum(earlier.own_units());
        if let Some(others) = others.filter(|_| is_total) {
            others.expect_agreement()?;
            sum += skipped.iter().map(|&unit| others.sum(unit..unit + 1)).sum::<u128>();
        }
        Ok(Work { units, done: earlier.progress().0, skipped: skipped.len() as u64, sum })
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
        let (plan, header, engine) = self.prepare(shard)?;
        let mut saver = Saver::open(&self.destination, header)?;
        let Work { units, done, skipped, mut sum } = self.work(saver.earlier(), is_total)?;
        let (time_earlier, resumed) = (saver.earlier().elapsed(), saver.earlier().has_begun());
        let (threads, total) = (engine.threads(), done + units.len() as u64);
        let more = Vec::from_iter((skipped > 0).then(|| ("skipped", skipped.to_string())));
        let info = RunInfo { search: engine.level().to_string(), threads, shard, more };
        let driver = Driver {
            engine: &engine,
            plan: &plan,
            saver: &mut saver,
            watcher: &mut self.watcher,
            on_notice: &mut self.on_notice,
            start,
            time_limit: self.time_limit,
        };
        let elapsed = driver.run(&info, &units, done, |entry| {
            sum += entry.subtotal;
            Vec::new()
        })?;
        let run = Run {
            size: self.size,
            method: plan.id().method(),
            plan: plan.id().to_string(),
            units: total + skipped,
            simd: engine.level(),
            threads,
            elapsed,
            total_elapsed: time_earlier.saturating_add(elapsed),
            resumed,
            units_skipped: skipped,
            checkpoint: saver.path(),
        };
        Ok((PartialCount { partial_sum: sum, shard, run }, saver))
    }

    pub(super) fn sample_shard(mut self, shard: Shard) -> Result<Projection, Error> {
        let (plan, header, engine) = self.prepare(shard)?;
        let mut earlier =
            self.destination.peek(&header, &mut |notice| (self.on_notice)(&notice))?;
        let Work { units, .. } = self.work(&mut earlier, false)?;
        drop(earlier);
        let projection = run::project(&engine, &plan, &units, self.sample_time, &mut self.watcher)?;
        Notice::of_projection(&projection, self.time_limit).iter().for_each(self.on_notice);
        Ok(projection)
    }
}
