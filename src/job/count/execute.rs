//! Carrying out what a [`Counter`] was set up for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::work::{Step, Work};
use super::{Count, Counter, PartialCount, Run, audit_cost};
use crate::board::Board;
use crate::checkpoint::{Folder, Header, Held, Job, Notice, Records, RunInfo, Shard};
use crate::error::Error;
use crate::job::hardware::{Hardware, Kernels};
use crate::job::runner::{Runner, Task};
use crate::job::settings::Settings;
use crate::method::{Method, Plan, PlanId};
use crate::run::{self, Projection, Published};
use crate::search::SimdLevel;

/// Each step may show what calls for another. Only a machine that keeps making errors needs this many.
const MOST_STEPS: usize = 24;

/// The files that a count heeds beside its own.
struct Files {
    header: Header,
    is_total: bool,
    /// Those that it may skip.
    others: Option<Records>,
    /// Of its folder, when that was last read.
    folder_bytes: Option<u64>,
}

impl Files {
    /// It reads the folder anew, since other machines may have added to it.
    fn survey(
        &mut self,
        own: &Records,
        settings: &mut Settings<'_>,
        hardware: &mut Hardware,
    ) -> Result<(Work, Option<Duration>), Error> {
        hardware.file_bytes -= self.folder_bytes.unwrap_or(0);
        let neighbours = settings.destination.neighbours()?;
        let Folder { records, bytes, damage } =
            Folder::read(&neighbours, &self.header, &|bytes| hardware.expect_room(bytes))?;
        hardware.file_bytes += bytes;
        if self.folder_bytes.replace(bytes).is_none() {
            settings.tell(damage);
        }
        let (shard, units) = (self.header.shard, self.header.shard.units(self.header.job.units));
        let is_own = |info: &RunInfo| shard == Shard::WHOLE || info.shard == Some(shard);
        let earlier = records
            .runs
            .values()
            .any(|run| is_own(&run.info))
            .then(|| records.elapsed_of(|run| is_own(&run.info)));
        Ok((Work::new(records.with(own), units, self.others.as_ref(), self.is_total), earlier))
    }
}

impl<'a> Counter<'a> {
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
        match self.settings.destination.saved_job().or(elsewhere) {
            Some(job) if job.board == *board && allows(job.plan) => Ok(job.plan),
            // An automatic file is named by its plan, and may be from before the last upgrade.
            _ => {
                let is_open_choice = self.method == Method::Auto && self.split_rows.is_none();
                let method = if is_open_choice && self.settings.devices.is_some() {
                    Method::Checkerboard
                } else {
                    self.method
                };
                let choice = PlanId::choose(board, method, self.split_rows)?;
                let suits = |&id: &PlanId| {
                    allows(id) && (self.settings.devices.is_none() || id.method() == method)
                };
                let plans = choice.with_former_choices(board).into_iter().filter(suits);
                Ok(self.settings.destination.furthest(board, plans.collect()).unwrap_or(choice))
            }
        }
    }

    fn prepare(&mut self, shard: Shard, is_total: bool) -> Result<(Files, Hardware), Error> {
        let board = self.board()?;
        let id = self.choose_plan(&board)?;
        let plan = Arc::new(Plan::new(board, id)?);
        let (header, files) = (Header { job: Job::of(&plan), shard }, self.done_elsewhere.take());
        let bytes = self.settings.destination.bytes(&header.job)
            + files.as_ref().map_or(0, |it| it.bytes());
        let others = files.map(|files| files.into_records(&header.job)).transpose()?;
        Ok((
            Files { header, is_total, others, folder_bytes: None },
            Hardware::new(&self.settings, &plan, bytes)?,
        ))
    }

    pub(super) fn count_whole(&mut self) -> Result<(Count, Held), Error> {
        let published = Published::for_board(&self.board()?);
        let (PartialCount { partial_sum: solutions, run, .. }, Runner { saver, hardware, .. }) =
            self.count_units(Shard::WHOLE, true)?;
        let count = Count { solutions, published, run };
        let work = hardware.plan.total_cost(0..hardware.plan.units());
        let held = Held::new(saver, work, count.matches_published() == Some(false));
        Ok((count, held))
    }

    pub(super) fn count_shard(&mut self, shard: Shard) -> Result<PartialCount, Error> {
        Ok(self.count_units(shard, false)?.0)
    }

    fn count_units(
        &mut self,
        shard: Shard,
        is_total: bool,
    ) -> Result<(PartialCount, Runner<'_, 'a>), Error> {
        let start = Instant::now();
        let (mut files, hardware) = self.prepare(shard, is_total)?;
        let plan = Arc::clone(&hardware.plan);
        let mut run = Run::of(&plan, self.settings.simd.unwrap_or_else(SimdLevel::best));
        let mut runner = Runner::open(&mut self.settings, hardware, files.header.clone(), start)?;
        let mut survey = |runner: &mut Runner<'_, '_>| {
            files.survey(runner.saver.records(), runner.settings, &mut runner.hardware)
        };
        let (mut work, in_folder) = survey(&mut runner)?;
        let has_folder = runner.folder().is_some();
        runner.resumed = runner.resumed.or(in_folder);
        // Only in a folder does a verdict reach every shard, so with a file a dispute waits for an audit.
        for number in 0..MOST_STEPS {
            let next = match work.next_step(&plan, runner.saver.records()) {
                _ if !has_folder && !work.disputed.is_empty() => None,
                // A file's count always makes a run, and so always tries the hardware that it was given.
                _ if !has_folder && number == 0 => Some((Step::Count, work.missing.clone())),
                next => next,
            };
            let Some((step, units)) = next else { break };
            take_step(&mut runner, (step, &units), work, &mut run)?;
            work = survey(&mut runner)?.0;
        }

        runner.announce(work.done, work.total());
        if !work.disputed.is_empty() {
            return Err(dispute(work, &runner));
        }
        let partial_sum =
            if is_total || !work.is_done() { work.ruling.total()? } else { work.partial_sum };
        let run = Run {
            units: work.done + work.skipped,
            elapsed: runner.elapsed,
            total_elapsed: runner.resumed.unwrap_or_default().saturating_add(runner.elapsed),
            resumed: runner.resumed.is_some(),
            units_skipped: work.skipped,
            checkpoint: runner.place(),
            units_checked: work.ruling.recounts(work.shard).checked,
            ..run
        };
        Ok((PartialCount { partial_sum, shard, run }, runner))
    }

    pub(super) fn sample_shard(mut self, shard: Shard) -> Result<Projection, Error> {
        let (mut files, mut hardware) = self.prepare(shard, false)?;
        let (settings, mut notices) = (&mut self.settings, Vec::new());
        let own = settings.destination.peek(&files.header, &mut |notice| notices.push(notice))?;
        settings.tell(notices);
        let Work { ruling, missing: units, disputed, .. } =
            files.survey(&own, settings, &mut hardware)?.0;
        if !disputed.is_empty() && settings.destination.folder().is_none() {
            return Err(Error::Disputed { units: disputed });
        }
        let engine = hardware.engine(settings, Kernels::Checked, (&ruling, &units))?;
        drop((own, files, ruling));
        let start = Instant::now();
        let mut projection =
            run::project(&engine, &units, settings.sample_time, &mut settings.watcher)?;
        audit_cost::add(
            &mut projection,
            (&engine, &units),
            start.elapsed(),
            &mut settings.watcher,
        )?;
        settings.tell(Notice::of_projection(&projection, settings.time_limit));
        Ok(projection)
    }
}

/// It notes in `run` what counted.
fn take_step(
    runner: &mut Runner<'_, '_>,
    (step, units): (Step, &[u64]),
    work: Work,
    run: &mut Run,
) -> Result<(), Error> {
    let kernels = match step {
        Step::Witness => Kernels::Plain,
        Step::Count => Kernels::Checked,
        Step::Confirm | Step::Check => Kernels::Cpu,
    };
    let engine = runner.engine(kernels, &work.ruling, units)?;
    let (own, total) = (runner.saver.records(), work.total());
    let (shard, warnings) = (own.header.shard, work.ruling.warnings_for(own));
    let in_folder = runner.folder().map_or(0, |_| work.done);
    let skipped = Some(work.skipped + in_folder).filter(|&units| units > 0);
    if step == Step::Count || run.threads == 0 {
        ((run.simd, run.threads), run.devices) = (engine.cpu(), engine.devices());
    }
    if step != Step::Count {
        runner.announce(work.done, total);
        runner.settings.tell([Notice::Recounting { units: units.len() as u64 }]);
    }
    // A count may take weeks, and does not hold all the records meanwhile.
    let earlier = Some(work.ruling).filter(|_| step != Step::Count);
    let describe = &|info: RunInfo| RunInfo {
        shard: Some(shard),
        skipped,
        is_check: info.is_check || step == Step::Check,
        ..info
    };
    runner.run(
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
fn dispute(Work { ruling, disputed, .. }: Work, runner: &Runner<'_, '_>) -> Error {
    let of_a_device = |&unit: &u64| {
        let runs = || {
            ruling
                .unit(unit)
                .into_iter()
                .flat_map(|it| it.entries)
                .map(|it| (it.run, ruling.info(it.run)))
        };
        let (run, info) = runs()
            .find(|(_, info)| info.is_on_device())
            .filter(|_| runs().any(|it| it.1.is_check))?;
        let device = format!("device {} ({})", info.device_number?, info.device.as_ref()?);
        let checkpoint = runner.saver.path().or(runner.evidence.clone());
        Some(Error::DeviceDiffers { device, unit, run: run.to_string(), checkpoint })
    };
    let named = disputed.iter().find_map(of_a_device).filter(|_| runner.folder().is_none());
    named.unwrap_or(Error::Disputed { units: disputed })
}
