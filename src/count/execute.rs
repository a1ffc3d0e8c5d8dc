//! Carrying out what a [`Counter`] was set up for.

use std::ops::ControlFlow;
use std::time::Instant;

use super::{Counter, PartialCount, Run};
use crate::board::Board;
use crate::checkpoint::{Header, Job, RunInfo, Saver};
use crate::method::{Plan, PlanId};
use crate::run::{self, Engine, Forecast};
use crate::{Error, Method, Progress, Projection, Published, Shard};

impl Counter<'_> {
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
        match self.destination.saved_job() {
            Some(job) if job.board == *board && allows(job.plan) => Ok(job.plan),
            _ => PlanId::choose(board, self.method, self.split_rows),
        }
    }

    fn prepare(&self, shard: Shard) -> Result<(Plan, Header, Engine), Error> {
        let board = self.board()?;
        let id = self.choose_plan(&board)?;
        let plan = Plan::new(board, id)?;
        let header = Header { job: Job::of(&plan), shard };
        Ok((plan, header, Engine::new(self.threads, self.simd)?))
    }

    /// Also gives the published count for the whole board.
    pub(super) fn count_shard(
        mut self,
        shard: Shard,
    ) -> Result<(PartialCount, Option<Published>), Error> {
        let start = Instant::now();
        let (plan, header, engine) = self.prepare(shard)?;
        let info = RunInfo { search: engine.level().to_string(), threads: engine.threads(), shard };
        let mut tell = |notice| (self.on_notice)(&notice);
        let (mut saver, earlier) =
            Saver::open(&self.destination, header, (&info, start), &mut tell)?;
        let ((done_earlier, total), time_earlier) = (earlier.progress(), earlier.elapsed());
        let units: Vec<u64> = earlier.missing(earlier.own_units()).collect();
        let mut sum = earlier.sum(earlier.own_units());
        let resumed = earlier.has_begun();
        drop(earlier);

        let is_late = || self.time_limit.is_some_and(|limit| start.elapsed() >= limit);
        let (mut forecast, mut saved) = (Forecast::new(&plan, &units, engine.threads()), Ok(()));
        engine.count(&plan, &units, |finished| {
            sum += finished.iter().map(|unit| unit.subtotal).sum::<u128>();
            forecast.add(&finished);
            if saved.is_ok() {
                saved = saver.save(&finished);
            }
            let own = forecast.progress();
            self.watcher.report(Progress {
                done: done_earlier + own.done,
                total,
                elapsed: time_earlier.saturating_add(start.elapsed()),
                ..own
            })?;
            if saved.is_err() || is_late() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        saved?;

        let new = forecast.progress().done;
        if done_earlier + new < total {
            let is_cancelled = self.watcher.cancel.is_cancelled();
            saver.stop((done_earlier + new, total), new, !is_cancelled)?;
            return Err(if is_cancelled {
                Error::Cancelled
            } else {
                Error::TimeLimit { new_units: new }
            });
        }
        let (elapsed, published) = (start.elapsed(), Published::for_board(plan.board()));
        let total_elapsed = time_earlier.saturating_add(elapsed);
        saver
            .finish(total_elapsed, published.is_some_and(|published| published.solutions != sum))?;
        let run = Run {
            size: self.size,
            method: plan.id().method(),
            plan: plan.id().to_string(),
            units: total,
            simd: engine.level(),
            threads: engine.threads(),
            elapsed,
            total_elapsed,
            resumed,
        };
        Ok((PartialCount { partial_sum: sum, shard, run }, published))
    }

    pub(super) fn sample_shard(mut self, shard: Shard) -> Result<Projection, Error> {
        let (plan, header, engine) = self.prepare(shard)?;
        let earlier = self.destination.peek(&header, &mut |notice| (self.on_notice)(&notice))?;
        let units: Vec<u64> = earlier.missing(earlier.own_units()).collect();
        run::project(&engine, &plan, &units, &mut self.watcher)
    }
}
