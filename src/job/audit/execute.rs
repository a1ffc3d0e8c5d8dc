//! Carrying out what an [`Audit`] was set up for.

use std::collections::BTreeSet;
use std::time::Instant;

use super::work::{ROUNDS, Round, Work};
use super::{Audit, AuditReport};
use crate::checkpoint::{
    AuditKey, Checkpoints, Destination, Folder, Header, Held, Notice, Records, Ruling, RunId,
    RunInfo, SeedSource, Shard,
};
use crate::error::{Error, FileProblem};
use crate::job::hardware::{Hardware, Kernels};
use crate::job::runner::{Runner, Task};
use crate::run::{self, Projection};

const DEFAULT_SAMPLE: u64 = 100;

/// What an audit was asked to recount.
pub(super) struct Request {
    pub(super) sample: Option<u64>,
    pub(super) seed: Option<u64>,
    pub(super) units: Vec<u64>,
    pub(super) is_fast: bool,
    pub(super) shard: Shard,
}

impl Request {
    fn kernels(&self, round: Round) -> Kernels {
        match round {
            Round::Recount if self.is_fast => Kernels::Chosen,
            Round::Confirm | Round::Fast => Kernels::Cpu,
            Round::Recount | Round::Witness | Round::Plain => Kernels::Plain,
        }
    }

    /// An automatic file is named after the subtotals and the settings, so that only this audit finds it.
    fn prefix(&self, ruling: &Ruling) -> String {
        let settings =
            format!("{:?}", (ruling.basis(), self.sample, self.seed, &self.units, self.shard));
        let settings = settings + if self.is_fast { " fast" } else { "" };
        format!("audit-{:08x}-", crc32fast::hash(settings.as_bytes()))
    }

    /// What is not asked for is taken from the audit that has `begun`.
    fn key(&self, begun: Option<AuditKey>) -> AuditKey {
        let (parts, default_sample) =
            (self.shard.count(), if self.units.is_empty() { DEFAULT_SAMPLE } else { 0 });
        AuditKey {
            seed: self
                .seed
                .or(begun.map(|begun| begun.seed))
                .unwrap_or_else(|| AuditKey::draw_seed(parts)),
            sample: self.sample.or(begun.map(|begun| begun.sample)).unwrap_or(default_sample),
            parts,
            is_fast: self.is_fast,
        }
    }

    /// The runs of the audit in a folder that it goes on with: an unfinished one, or the one that its seed names.
    fn runs_to_resume(&self, ruling: &Ruling) -> BTreeSet<RunId> {
        let (wanted, basis) = (self.key(None), ruling.basis());
        let is_alike = |run: &RunId| {
            ruling.info(*run).audit.is_some_and(|it| {
                (it.key, it.part, it.basis)
                    == (
                        AuditKey { seed: self.seed.unwrap_or(it.key.seed), ..wanted },
                        self.shard,
                        basis,
                    )
            })
        };
        let mut audits =
            ruling.runs_by_audit().into_iter().filter(|runs| runs.iter().any(is_alike));
        let audit = audits.find(|runs| self.seed.is_some() || !ruling.audit(runs).is_complete);
        let seed = |run: RunId| ruling.info(run).audit.map(|it| it.key.seed);
        let first = audit.into_iter().flatten().find(is_alike);
        let runs = ruling.records().runs.keys().copied().filter(is_alike);
        runs.filter(|&run| seed(run) == first.and_then(seed)).collect()
    }

    /// `own` is what its checkpoint holds. Those records are then added to the `files`.
    fn work(
        &self,
        files: &mut Checkpoints,
        own: &Records,
        destination: &Destination,
    ) -> Result<Work, Error> {
        let (records, runs) = match destination.folder() {
            Some(_) => (files.ruling().records(), self.runs_to_resume(files.ruling())),
            None => (own, own.runs.keys().copied().collect()),
        };
        let infos =
            || runs.iter().map(|run| &records.runs[run].info).filter(|info| info.started.is_some());
        let begun = infos().find_map(|info| info.audit);
        let key = self.key(begun.map(|begun| begun.key));
        if !infos().all(|info| info.audit.is_some_and(|it| (it.key, it.part) == (key, self.shard)))
        {
            let path = destination.path(&own.header.job.board, own.header.job.plan);
            return Err(FileProblem::OtherAudit.at(&path.unwrap_or_default()));
        }
        let source = if self.seed.is_some() { SeedSource::Chosen } else { SeedSource::Drawn };
        let source = begun.map_or(Some(source), |begun| begun.seed_source);
        let work = Work::new(files.ruling(), (key, self.shard, source), &self.units, runs)?;
        files.add(own.iter());
        Ok(work)
    }
}

impl Audit<'_> {
    /// Reads any files of its folder that were not given.
    fn prepare(&mut self) -> Result<(Header, Hardware), Error> {
        let (files, settings) = (&mut *self.checkpoints, &mut self.settings);
        // A shard of an audit holds units from all over the count.
        let header = Header { job: files.job().clone(), shard: Shard::WHOLE };
        let mut hardware = Hardware::new(settings, files.plan()?, files.bytes())?;
        let given = BTreeSet::from_iter(files.inputs().flat_map(|(path, _)| path.canonicalize()));
        let mut neighbours = settings.destination.neighbours()?;
        neighbours.retain(|path| !path.canonicalize().is_ok_and(|path| given.contains(&path)));
        if !neighbours.is_empty() {
            let Folder { records, bytes, damage } =
                Folder::read(&neighbours, &header, &|bytes| hardware.expect_room(bytes))?;
            hardware.file_bytes += bytes;
            settings.tell(damage);
            files.add(records.iter());
        }
        match &mut settings.destination {
            Destination::Automatic { prefix, .. } => *prefix = self.request.prefix(files.ruling()),
            Destination::Folder { prefix, .. } => *prefix = "audit-".to_owned(),
            Destination::Nowhere | Destination::File(_) => {}
        }
        Ok((header, hardware))
    }

    pub(super) fn recount(mut self) -> Result<AuditReport, Error> {
        let start = Instant::now();
        let (header, hardware) = self.prepare()?;
        let (files, request) = (&mut *self.checkpoints, &self.request);
        let mut runner = Runner::open(&mut self.settings, hardware, header, start)?;
        let mut work = request.work(files, runner.saver.records(), &runner.settings.destination)?;
        let records = files.ruling().records();
        if runner.folder().is_some() && !work.own.is_empty() {
            runner.resumed = Some(work.own.iter().map(|run| records.runs[run].elapsed).sum());
        }
        for round in ROUNDS {
            let ruling = files.ruling();
            let units = work.left(round, ruling);
            if round != Round::Recount && units.is_empty() {
                continue;
            }
            let later =
                if round == Round::Confirm { work.left(Round::Recount, ruling).len() } else { 0 };
            let task = Task {
                describe: &|info| RunInfo { audit: Some(work.info), ..info },
                warnings: ruling.warnings_for(runner.saver.records()),
                units: &units,
                saved: work.total() - (units.len() + later) as u64,
                total: work.total(),
                later: later as u64,
                // What a third count differs from is on record already.
                earlier: Some(ruling).filter(|_| round != Round::Fast),
            };
            let outcome = runner
                .engine(request.kernels(round), ruling, &units)
                .and_then(|it| runner.run(&it, task));
            // Even if it fails, the caller's files learn what it has seen.
            files.add(runner.saver.records().iter());
            work.own.extend(runner.saver.records().runs.keys());
            outcome?;
        }

        let report = work.conclude(files);
        let has_news = !report.corrections.is_empty()
            || !report.disputed.is_empty()
            || runner.evidence.is_some();
        let notices = Held::new(runner.saver, 0.0, has_news).release();
        self.settings.tell(notices);
        Ok(report)
    }

    pub(super) fn time_sample(mut self) -> Result<Projection, Error> {
        let (header, mut hardware) = self.prepare()?;
        let (settings, mut notices) = (&mut self.settings, Vec::new());
        let own = settings.destination.peek(&header, &mut |notice| notices.push(notice))?;
        settings.tell(notices);
        let work = self.request.work(self.checkpoints, &own, &settings.destination)?;
        let ruling = self.checkpoints.ruling();
        let mut project = |round: Round, units: &[u64], share: f64| {
            let engine = hardware.engine(settings, self.request.kernels(round), (ruling, units))?;
            let time = settings.sample_time.or((share < 1.0).then_some(run::DEFAULT_SAMPLE_TIME));
            run::project(
                &engine,
                units,
                time.map(|time| time.mul_f64(share)),
                &mut settings.watcher,
            )
        };
        let [chosen, to_confirm] =
            [Round::Recount, Round::Confirm].map(|round| work.left(round, ruling));
        let projection = match to_confirm[..] {
            [] => project(Round::Recount, &chosen, 1.0)?,
            _ => project(Round::Recount, &chosen, 0.5)?.followed_by(&project(
                Round::Confirm,
                &to_confirm,
                0.5,
            )?),
        };
        settings.tell(Notice::of_projection(&projection, settings.time_limit));
        Ok(projection)
    }
}
