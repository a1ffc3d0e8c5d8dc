//! Carrying out what an [`Audit`] was set up for.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::super::format::{Entry, Header, PLAIN, Record, RunId, RunInfo};
use super::super::{Destination, Driver, Held, Ledger, Notice, Saver, Shard};
use super::sample::{self, Selection};
use super::summary::Key;
use super::{Audit, AuditReport, Correction};
use crate::error::{Error, FileProblem};
use crate::run::{self, Engine, Projection, random_seed};

const DEFAULT_SAMPLE: u64 = 100;

/// This shard's share of an audit.
struct Work {
    key: Key,
    basis: u32,
    selection: Selection,
    /// Its part of the selection, and what earlier runs have left of that.
    own: Vec<u64>,
    left: Vec<u64>,
    /// Its drawn units, and those of them that no other audit has recounted.
    sampled: u64,
    fresh: u64,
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
            let basis = sample::basis(&self.checkpoints.ledger);
            let settings =
                format!("{:?}", (basis, self.sample, self.seed, &self.units, self.shard));
            *prefix = format!("audit-{:08x}-", crc32fast::hash(settings.as_bytes()));
        }
        destination
    }

    fn work(&self, earlier: &Ledger) -> Result<Work, Error> {
        let ledger = &self.checkpoints.ledger;
        let (begun, is_shard) =
            (earlier.runs.values().find_map(Key::of), self.shard != Shard::WHOLE);
        let new_seed = || if is_shard { sample::common_seed(ledger) } else { random_seed() };
        let default_sample = if self.units.is_empty() { DEFAULT_SAMPLE } else { 0 };
        let key = Key {
            seed: self.seed.or(begun.map(|key| key.seed)).unwrap_or_else(new_seed),
            sample: self.sample.or(begun.map(|key| key.sample)).unwrap_or(default_sample),
            shards: self.shard.count(),
        };
        let basis = sample::basis(ledger);
        if !earlier
            .runs
            .values()
            .all(|run| Key::of(run) == Some(key) && run.field("part") == Some(self.shard))
        {
            let path = self.destination().path(&ledger.header.job.board, ledger.header.job.plan);
            return Err(FileProblem::OtherAudit.at(&path.unwrap_or_default()));
        }

        let selection = Selection::new(ledger, key.sample, key.seed, &self.units)?;
        let part = self.shard.units(selection.all.len() as u64);
        let own = selection.all[part.start as usize..part.end as usize].to_vec();
        let left = own.iter().copied().filter(|&unit| !earlier.has(unit)).collect();
        let is_other_audit = |entry: &Entry| {
            ledger.runs[&entry.run].is_audit() && !earlier.runs.contains_key(&entry.run)
        };
        let drawn = || selection.drawn.iter().filter(|unit| own.binary_search(unit).is_ok());
        let fresh =
            drawn().filter(|&&unit| !ledger.saved_for(unit).any(is_other_audit)).count() as u64;
        let sampled = drawn().count() as u64;
        Ok(Work { key, basis, selection, own, left, sampled, fresh })
    }

    pub(super) fn recount(mut self) -> Result<AuditReport, Error> {
        let (start, engine) = (Instant::now(), Engine::plain(self.threads)?);
        let (plan, ledger) = (self.checkpoints.plan()?, &self.checkpoints.ledger);
        let mut saver = Saver::open(&self.destination(), self.header())?;
        let work = self.work(saver.earlier())?;
        let (mut own_records, time_earlier) = (saver.earlier().clone(), saver.earlier().elapsed());
        let info = work.info(self.shard, engine.threads());
        own_records.add(Record::Run { run: saver.run(), details: info.to_string() });

        let driver = Driver {
            engine: &engine,
            plan,
            saver: &mut saver,
            watcher: &mut self.watcher,
            on_notice: &mut self.on_notice,
            start,
            time_limit: self.time_limit,
        };
        let done = (work.own.len() - work.left.len()) as u64;
        let elapsed = driver.run(&info, &work.left, done, |recount| {
            own_records.add(Record::Unit(recount, Duration::ZERO));
            voids(ledger, recount).collect()
        })?;
        own_records.add(Record::Stop(saver.run(), elapsed));
        own_records.settle();

        let report = conclude(&mut self.checkpoints.ledger, &own_records, &work, self.shard);
        let held =
            Held::new(saver, time_earlier.saturating_add(elapsed), !report.corrections.is_empty());
        held.release().iter().for_each(self.on_notice);
        Ok(report)
    }

    pub(super) fn time_sample(mut self) -> Result<Projection, Error> {
        let earlier =
            self.destination().peek(&self.header(), &mut |notice| (self.on_notice)(&notice))?;
        let (units, engine) = (self.work(&earlier)?.left, Engine::plain(self.threads)?);
        let projection =
            run::project(&engine, self.checkpoints.plan()?, &units, None, &mut self.watcher)?;
        Notice::of_projection(&projection, self.time_limit).iter().for_each(self.on_notice);
        Ok(projection)
    }
}

impl Work {
    fn info(&self, shard: Shard, threads: usize) -> RunInfo {
        let more = vec![
            ("seed", self.key.seed.to_string()),
            ("sample", self.key.sample.to_string()),
            ("part", shard.to_string()),
            ("planned", self.own.len().to_string()),
            ("fresh", self.fresh.to_string()),
            ("basis", self.basis.to_string()),
        ];
        RunInfo { search: PLAIN.to_owned(), threads, shard: Shard::WHOLE, more }
    }
}

/// Voids each saved subtotal that differs from its recount.
fn voids(ledger: &Ledger, recount: Entry) -> impl Iterator<Item = Record> {
    let wrong =
        ledger.saved_for(recount.unit).filter(move |entry| entry.subtotal != recount.subtotal);
    wrong.map(move |&entry| Record::Void { entry, audit: recount.run })
}

/// Adds the audit's own records to the count's, and says what they show.
fn conclude(ledger: &mut Ledger, own: &Ledger, work: &Work, shard: Shard) -> AuditReport {
    let mut records: Vec<Record> = own.records_beyond(ledger).collect();
    records.extend(own.saved().flat_map(|&recount| voids(ledger, recount)));
    records.into_iter().for_each(|record| ledger.add(record));
    ledger.settle();

    let is_ours = |(_, audit): &(Entry, RunId)| own.runs.contains_key(audit);
    let wrong: BTreeSet<Entry> =
        ledger.findings().filter(is_ours).map(|(entry, _)| entry).collect();
    let correction = |entry: &Entry| Correction {
        unit: entry.unit,
        saved: entry.subtotal,
        recounted: own.sum(entry.unit..entry.unit + 1),
        run: entry.run.to_string(),
    };
    let Work { key, selection: Selection { saved, disputed, .. }, sampled, fresh, .. } = work;
    let (recounted, suspect_runs) = (work.own.len() as u64, ledger.suspect_runs());
    let is_news = wrong.iter().any(|entry| disputed.binary_search(&entry.unit).is_err());
    let is_sound = !is_news && suspect_runs.is_empty() && shard == Shard::WHOLE;
    AuditReport {
        seed: key.seed,
        sampled: *sampled,
        fresh: *fresh,
        recounted,
        saved: *saved,
        corrections: wrong.iter().map(correction).collect(),
        bad_share_bound: if recounted == *saved {
            Some(0.0)
        } else {
            sample::bad_share_bound(*fresh).filter(|_| is_sound)
        },
        suspect_runs,
    }
}
