//! Carrying out what an [`Audit`] was set up for.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::sample::{self, Selection};
use super::{Audit, AuditReport, Correction};
use crate::checkpoint::record::{
    AuditInfo, AuditKey, Entry, Header, Record, Records, RunId, RunInfo, SeedSource,
};
use crate::checkpoint::{
    Checkpoints, Destination, Driver, Held, Notice, Ruling, Saver, Shard, Standing, Task,
};
use crate::error::{Error, FileProblem};
use crate::machine::{Memory, check_threads, usable_cpus};
use crate::method::Plan;
use crate::run::{self, Engine, Projection, random_seed};
use crate::worker::{Fit, Search, Threads};

const DEFAULT_SAMPLE: u64 = 100;

/// This shard's share of an audit.
struct Work {
    info: AuditInfo,
    /// The units that have a subtotal, and its own part of those that were chosen and drawn.
    saved: u64,
    units: Vec<u64>,
    sampled: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    /// The chosen units are recounted: plainly, or as fast as was asked.
    Recount,
    /// After fast recounts, the plain search counts one unit for each group of runs that differ. That
    /// catches the faulty run, whose other units then need only fast counts.
    Witness,
    /// The plain search counts the units that are not settled.
    Plain,
    /// The CPU counts them fast, since the plain search can meet a fault too.
    Fast,
}

impl Audit<'_> {
    /// A shard of an audit holds units from all over the count.
    fn header(&self) -> Header {
        Header { job: self.checkpoints.job().clone(), shard: Shard::WHOLE }
    }

    /// An automatic file is named after the subtotals and the settings, so that only this audit finds it.
    fn destination(&self) -> Destination {
        let mut destination = self.destination.clone();
        if let Destination::Automatic { prefix, .. } = &mut destination {
            let basis = self.checkpoints.ruling().basis();
            let settings =
                format!("{:?}", (basis, self.sample, self.seed, &self.units, self.shard));
            let settings = settings + if self.is_fast { " fast" } else { "" };
            *prefix = format!("audit-{:08x}-", crc32fast::hash(settings.as_bytes()));
        }
        destination
    }

    /// `own` is what its checkpoint holds.
    fn work(&self, own: &Records) -> Result<Work, Error> {
        let (ruling, part) = (self.checkpoints.ruling(), self.shard);
        let runs = || own.runs.values().map(|run| &run.info).filter(|info| info.started.is_some());
        let begun = runs().find_map(|info| info.audit);
        let new_seed =
            || if part == Shard::WHOLE { random_seed() } else { sample::common_seed(ruling) };
        let default_sample = if self.units.is_empty() { DEFAULT_SAMPLE } else { 0 };
        let key = AuditKey {
            seed: self.seed.or(begun.map(|begun| begun.key.seed)).unwrap_or_else(new_seed),
            sample: self.sample.or(begun.map(|begun| begun.key.sample)).unwrap_or(default_sample),
            parts: part.count(),
            is_fast: self.is_fast,
        };
        if !runs()
            .all(|info| info.audit.is_some_and(|audit| (audit.key, audit.part) == (key, part)))
        {
            let path = self.destination().path(&own.header.job.board, own.header.job.plan);
            return Err(FileProblem::OtherAudit.at(&path.unwrap_or_default()));
        }
        let source = if self.seed.is_some() { SeedSource::Chosen } else { SeedSource::Drawn };

        let Selection { saved, mut drawn, all } =
            Selection::new(ruling, key.sample, key.seed, &self.units)?;
        let places = part.units(all.len() as u64);
        let units = all[places.start as usize..places.end as usize].to_vec();
        drawn.retain(|unit| units.binary_search(unit).is_ok());
        // A fast recount takes nothing from a later one by the plain search, which can see more.
        let is_other_audit = |entry: &Entry| {
            let info = ruling.info(entry.run);
            (info.is_plain() || self.is_fast && info.is_recount())
                && !own.runs.contains_key(&entry.run)
        };
        let is_fresh = |&&unit: &&u64| {
            ruling.unit(unit).is_some_and(|it| !it.entries.iter().any(is_other_audit))
        };
        let info = AuditInfo {
            key,
            seed_source: begun.map_or(Some(source), |begun| begun.seed_source),
            part,
            planned: units.len() as u64,
            fresh: drawn.iter().filter(is_fresh).count() as u64,
            basis: ruling.basis(),
            drawn_from: Some(saved),
        };
        Ok(Work { info, saved, units, sampled: drawn.len() as u64 })
    }

    /// What recounts the sample.
    fn engine(&self) -> Result<Engine, Error> {
        let (plan, threads) = (self.checkpoints.plan()?, self.threads.unwrap_or_else(usable_cpus));
        match &self.devices {
            Some(devices) => Engine::new(plan, devices.open(plan)?, None),
            None if self.is_fast => fitted(plan, threads),
            None => Engine::plain(plan, threads),
        }
    }

    pub(super) fn recount(mut self) -> Result<AuditReport, Error> {
        let (start, threads) = (Instant::now(), self.threads.unwrap_or_else(usable_cpus));
        check_threads(threads)?;
        let mut first = Some(self.engine()?);
        let saver = Saver::open(&self.destination(), self.header())?;
        let work = self.work(saver.records())?;
        let (files, on_notice) = (&mut *self.checkpoints, &mut self.on_notice);
        let (watcher, time_limit) = (&mut self.watcher, self.time_limit);
        let mut driver =
            Driver { saver, watcher, on_notice, start, time_limit, elapsed: Duration::ZERO };
        files.add(driver.saver.records().iter());
        let witness_round = self.is_fast.then_some(Round::Witness);
        for round in
            [Round::Recount].into_iter().chain(witness_round).chain([Round::Fast, Round::Plain])
        {
            let (ruling, plan, own) = (files.ruling(), files.plan()?, driver.saver.records());
            let units = work.left(round, ruling, own);
            if round != Round::Recount && units.is_empty() {
                break;
            }
            let engine = match first.take() {
                Some(engine) => engine,
                None if round == Round::Fast => fitted(plan, threads)?,
                None => Engine::plain(plan, threads)?,
            };
            let task = Task {
                describe: &|info| RunInfo {
                    audit: Some(work.info),
                    label: self.label.clone(),
                    ..info
                },
                warnings: ruling.warnings_for(own),
                done: work.info.planned - units.len() as u64,
                units: &units,
            };
            let object = |recount: Entry| match engine.profiles[0].search {
                Search::Plain => voids(ruling, recount),
                _ if round == Round::Recount => repeats(ruling, recount),
                _ => Vec::new(),
            };
            driver.run(&engine, task, object)?;
            files.add(driver.saver.records().iter());
        }

        let report = work.conclude(files, driver.saver.records());
        let elapsed = driver.saver.records().elapsed();
        let has_news = !report.corrections.is_empty() || !report.disputed.is_empty();
        Held::new(driver.saver, elapsed, has_news).release().iter().for_each(self.on_notice);
        Ok(report)
    }

    pub(super) fn time_sample(mut self) -> Result<Projection, Error> {
        let own =
            self.destination().peek(&self.header(), &mut |notice| (self.on_notice)(&notice))?;
        let ruling = Ruling::of(self.checkpoints.ruling().records().clone().with(&own));
        let (units, engine) =
            (self.work(&own)?.left(Round::Recount, &ruling, &own), self.engine()?);
        let projection = run::project(&engine, &units, self.sample_time, &mut self.watcher)?;
        Notice::of_projection(&projection, self.time_limit).iter().for_each(self.on_notice);
        Ok(projection)
    }
}

/// The fast search for a plan, within the memory that there is.
fn fitted(plan: &Arc<Plan>, threads: usize) -> Result<Engine, Error> {
    Engine::fast(plan, Fit::within(plan, Threads::UpTo(threads), &Memory::limits(None), 0)?, None)
}

/// Contests each saved subtotal that differs from its recount, unless it is known to be wrong.
fn voids(ruling: &Ruling, recount: Entry) -> Vec<Record> {
    let saved = ruling.unit(recount.unit).map_or(&[][..], |counted| counted.entries);
    let differing =
        saved.iter().filter(|entry| entry.subtotal != recount.subtotal && !ruling.is_wrong(entry));
    differing.map(|&entry| Record::Void { entry, audit: recount.run }).collect()
}

/// Only the plain search can void a subtotal. A fast recount that differs is saved twice instead,
/// so that one lost line cannot hide the difference.
fn repeats(ruling: &Ruling, recount: Entry) -> Vec<Record> {
    let saved = ruling.unit(recount.unit).map_or(&[][..], |counted| counted.entries);
    let differs = saved.iter().any(|it| it.subtotal != recount.subtotal && !ruling.is_wrong(it));
    Vec::from_iter(differs.then_some(Record::Unit(recount, Duration::ZERO)))
}

/// The runs that recounted the sample in an audit's own file, but for dropped ones.
fn recounts(ruling: &Ruling, own: &Records) -> BTreeSet<RunId> {
    let is_recount =
        |&run: &RunId| own.runs[&run].info.is_recount() && !ruling.records().is_dropped(run);
    own.runs.keys().copied().filter(is_recount).collect()
}

impl Work {
    fn left(&self, round: Round, ruling: &Ruling, own: &Records) -> Vec<u64> {
        let recounts = recounts(ruling, own);
        let is_recount = |entry: &Entry| recounts.contains(&entry.run) && ruling.trusts(entry.run);
        let is_done = |unit: u64| match (round, ruling.unit(unit)) {
            (_, None) => false,
            (Round::Recount, Some(counted)) => counted.entries.iter().any(is_recount),
            // Even a proof may be wrong, so only a subtotal that this audit has found too settles a unit.
            (_, Some(counted)) => counted.agreeing().any(|it| own.runs.contains_key(&it.run)),
        };
        let mut groups: BTreeSet<BTreeSet<RunId>> = BTreeSet::new();
        let mut is_first_of_its_runs = |unit: u64| {
            groups.insert(
                ruling.unit(unit).iter().flat_map(|it| it.entries).map(|it| it.run).collect(),
            )
        };
        let left = self.units.iter().copied().filter(|&unit| !is_done(unit));
        left.filter(|&unit| round != Round::Witness || is_first_of_its_runs(unit)).collect()
    }

    fn conclude(&self, files: &Checkpoints, own: &Records) -> AuditReport {
        let ruling = files.ruling();
        let recounts = recounts(ruling, own);
        let found = ruling
            .findings()
            .filter(|(_, audit)| own.runs.get(audit).is_some_and(|run| run.last_seen().is_some()));
        let correction = |entry: Entry| {
            let recounted = ruling.unit(entry.unit)?.subtotal()?;
            Some(Correction {
                unit: entry.unit,
                saved: entry.subtotal,
                recounted,
                run: entry.run.to_string(),
            })
        };
        AuditReport {
            seed: self.info.key.seed,
            sampled: self.sampled,
            fresh: self.info.fresh,
            recounted: self.info.planned,
            saved: self.saved,
            corrections: BTreeSet::from_iter(found.map(|(entry, _)| entry))
                .into_iter()
                .filter_map(correction)
                .collect(),
            bad_share_bound: ruling.audit(&recounts).bad_share_bound,
            independence: ruling
                .independence(|run, _| recounts.contains(&run), |unit| files.suits_devices(unit)),
            suspect_runs: ruling.suspect_runs(),
            disputed: ruling.units_that_are(Standing::Disputed).collect(),
        }
    }
}
