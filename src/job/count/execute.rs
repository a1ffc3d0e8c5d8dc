//! Carrying out a count, step by step.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::work::{Step, Work};
use super::{Count, PartialCount, Run, audit_cost};
use crate::board::{Published, Verdict};
use crate::checkpoint::{Checkpoints, Held, Notice, Records, Role, RunInfo, Shard, Subject};
use crate::engine::{Kernels, Projection};
use crate::error::Error;
use crate::job::open::{Job, Mode};
use crate::job::run::Task;
use crate::job::settings::Settings;
use crate::method::Plan;
use crate::search::SimdLevel;

/// Each step may show what calls for another. Only a machine that keeps making errors needs this many.
const MOST_STEPS: usize = 24;

/// A count of one shard, which may be the whole.
pub(super) struct CountJob<'a> {
    job: Job<'a>,
    shard: Shard,
    /// The records of the files whose units it may skip.
    others: Option<Records>,
}

impl<'a> CountJob<'a> {
    pub(super) fn open(
        settings: Settings<'a>,
        (plan, shard): (Plan, Shard),
        done_elsewhere: Option<Checkpoints>,
        mode: (Mode, Instant),
    ) -> Result<Self, Error> {
        let bytes = done_elsewhere.as_ref().map_or(0, Checkpoints::bytes);
        let others =
            done_elsewhere.map(|files| files.into_records(&Subject::of(&plan))).transpose()?;
        Ok(Self { job: Job::open(settings, (Arc::new(plan), shard), bytes, mode)?, shard, others })
    }

    /// It reads the folder anew, since other machines may have added to it. It also gives the time of
    /// the shard's runs there.
    fn survey(&mut self, is_total: bool) -> Result<(Work, Option<Duration>), Error> {
        let records = self.job.read_folder(&self.job.settings.destination.neighbours()?)?;
        let is_own = |info: &RunInfo| self.shard == Shard::WHOLE || info.shard == Some(self.shard);
        let earlier = records
            .runs
            .values()
            .any(|run| is_own(&run.info))
            .then(|| records.elapsed_of(|run| is_own(&run.info)));
        let (records, units) =
            (records.with(self.job.saver.records()), self.shard.units(self.job.plan.units()));
        Ok((Work::new(records, units, self.others.as_ref(), is_total), earlier))
    }

    /// It gives the settings back, for any later notices.
    pub(super) fn count_whole(mut self) -> Result<(Count, Held, Settings<'a>), Error> {
        let PartialCount { partial_sum: solutions, run, .. } = self.count(true)?;
        let plan = &self.job.plan;
        let (published, work) =
            (Published::for_board(plan.board()), plan.total_cost(0..plan.units()));
        let (held, settings) = self.job.hold(work, Verdict::of(solutions, published).is_mismatch());
        Ok((Count { solutions, published, run }, held, settings))
    }

    /// A total has the skipped files' subtotals too.
    pub(super) fn count(&mut self, is_total: bool) -> Result<PartialCount, Error> {
        let mut run = Run::of(
            &self.job.plan,
            self.job.settings.hardware.simd.unwrap_or_else(SimdLevel::best),
        );
        let (mut work, in_folder) = self.survey(is_total)?;
        let has_folder = self.job.folder().is_some();
        self.job.resumed = self.job.resumed.or(in_folder);
        // Only in a folder does a verdict reach every shard, so with a file a dispute waits for an audit.
        for number in 0..MOST_STEPS {
            let next = match work.next_step(&self.job.plan, self.job.saver.records()) {
                _ if !has_folder && !work.disputed.is_empty() => None,
                // A file's count always makes a run, and so always tries the hardware that it was given.
                _ if !has_folder && number == 0 => Some((Step::Count, work.missing.clone())),
                next => next,
            };
            let Some((step, units)) = next else { break };
            take_step(&mut self.job, (step, &units), work, &mut run)?;
            work = self.survey(is_total)?.0;
        }

        let (job, shard) = (&mut self.job, self.shard);
        job.announce(work.done, work.total());
        if !work.disputed.is_empty() {
            return Err(dispute(work, job));
        }
        let partial_sum =
            if is_total || !work.is_done() { work.trust.total()? } else { work.partial_sum };
        let run = Run {
            units: work.done + work.skipped,
            elapsed: job.elapsed,
            total_elapsed: job.resumed.unwrap_or_default().saturating_add(job.elapsed),
            resumed: job.resumed.is_some(),
            units_skipped: work.skipped,
            checkpoint: job.place(),
            units_checked: work.trust.recounts(work.shard).checked,
            ..run
        };
        Ok(PartialCount { partial_sum, shard, run })
    }

    pub(super) fn project(mut self) -> Result<Projection, Error> {
        let Work { trust, missing: units, disputed, .. } = self.survey(false)?.0;
        let Self { mut job, others, .. } = self;
        if !disputed.is_empty() && job.folder().is_none() {
            return Err(Error::Disputed { units: disputed });
        }
        let engine = job.engine(Kernels::Checked, (&trust, &units), [0, 0])?;
        drop((others, trust));
        let start = Instant::now();
        let mut projection = job.project(&engine, &units, 1.0)?;
        audit_cost::add(
            &mut projection,
            (&engine, &units),
            start.elapsed(),
            &mut job.settings.watcher,
        )?;
        Ok(job.judge(projection))
    }
}

/// It notes in `run` what counted.
fn take_step(
    job: &mut Job<'_>,
    (step, units): (Step, &[u64]),
    work: Work,
    run: &mut Run,
) -> Result<(), Error> {
    let kernels = match step {
        Step::Witness => Kernels::Plain,
        Step::Count => Kernels::Checked,
        Step::Confirm | Step::Check => Kernels::Cpu,
    };
    let engine = job.engine(kernels, (&work.trust, units), [work.done, work.total()])?;
    let (own, total) = (job.saver.records(), work.total());
    let (shard, warnings) = (own.header.shard, work.trust.warnings_for(own));
    let in_folder = job.folder().map_or(0, |_| work.done);
    let skipped = Some(work.skipped + in_folder).filter(|&units| units > 0);
    if step == Step::Count || run.threads == 0 {
        ((run.simd, run.threads), run.devices) = (engine.cpu(), engine.devices());
    }
    if step != Step::Count {
        job.announce(work.done, total);
        job.settings.tell([Notice::Recounting { units: units.len() as u64 }]);
    }
    // A count may take weeks, and does not hold all the records meanwhile.
    let earlier = Some(work.trust).filter(|_| step != Step::Count);
    let describe = &|info: RunInfo| RunInfo {
        shard: Some(shard),
        skipped,
        role: if step == Step::Check { Role::Check } else { info.role },
        ..info
    };
    job.run(
        &engine,
        Task {
            describe,
            warnings,
            units,
            saved: work.done,
            total,
            later: 0,
            earlier: earlier.as_ref(),
        },
    )
}

/// It names the device, if a check has differed from one.
fn dispute(Work { trust, disputed, .. }: Work, job: &Job<'_>) -> Error {
    let of_a_device = |&unit: &u64| {
        let runs = || {
            trust
                .unit(unit)
                .into_iter()
                .flat_map(|it| it.entries)
                .map(|it| (it.run, trust.info(it.run)))
        };
        let (run, info) = runs()
            .find(|(_, info)| info.is_on_device())
            .filter(|_| runs().any(|it| it.1.is_check()))?;
        let device = format!("device {} ({})", info.device_number?, info.device.as_ref()?);
        let checkpoint = job.saver.path().or(job.evidence.clone());
        Some(Error::DeviceDiffers { device, unit, run: run.to_string(), checkpoint })
    };
    let named = disputed.iter().find_map(of_a_device).filter(|_| job.folder().is_none());
    named.unwrap_or(Error::Disputed { units: disputed })
}
