//! What one job's records say, from however many files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::Shard;
use super::format::{Entry, Header, Job, Record, RunId};
use super::run_record::RunRecord;
use crate::error::{Error, FileProblem};

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub(crate) header: Header,
    pub(super) runs: BTreeMap<RunId, RunRecord>,
    /// After [`settle`](Self::settle): those that stand, sorted and distinct.
    entries: Vec<Entry>,
    /// Those that do not, because their run was caught in an error and no other agrees.
    suspect: Vec<Entry>,
    /// Entries that an audit found wrong, with that audit.
    void: BTreeSet<(Entry, RunId)>,
}

/// One unit's entries, by subtotal. There is at least one.
#[derive(Clone, Copy)]
pub(super) struct Counted<'a>(pub(super) &'a [Entry]);

impl Counted<'_> {
    pub(super) fn unit(self) -> u64 {
        self.0[0].unit
    }

    pub(super) fn is_disputed(self) -> bool {
        self.0[0].subtotal != self.0[self.0.len() - 1].subtotal
    }

    /// Whether distinct runs agree on it.
    pub(super) fn is_confirmed(self) -> bool {
        self.0.len() > 1 && !self.is_disputed()
    }
}

impl Ledger {
    pub(crate) fn new(header: Header) -> Self {
        Self {
            header,
            runs: BTreeMap::new(),
            entries: Vec::new(),
            suspect: Vec::new(),
            void: BTreeSet::new(),
        }
    }

    /// Readies it for the records under another header. Several shards make a whole count.
    pub(super) fn join(&mut self, header: &Header, path: &Path) -> Result<(), Error> {
        expect_job(&header.job, &self.header.job, path)?;
        if header.shard != self.header.shard {
            self.header.shard = Shard::WHOLE;
        }
        Ok(())
    }

    pub(super) fn add(&mut self, record: Record) {
        match record {
            Record::Run { run, details } => {
                let run = self.run_at(run, Duration::ZERO);
                run.details = Some(details);
                run.epoch = run.epoch.max(run.field("started").unwrap_or(0));
            }
            Record::Unit(entry, elapsed) => {
                self.entries.push(entry);
                self.run_at(entry.run, elapsed);
            }
            Record::Seen(run, elapsed, time) => {
                let run = self.run_at(run, elapsed);
                run.epoch = run.epoch.max(time.saturating_sub(elapsed.as_secs()));
            }
            Record::Stop(run, elapsed) => self.run_at(run, elapsed).has_ended = true,
            Record::Drop(run) => self.run_at(run, Duration::ZERO).is_dropped = true,
            Record::Void { entry, audit } => drop(self.void.insert((entry, audit))),
        }
    }

    fn run_at(&mut self, run: RunId, elapsed: Duration) -> &mut RunRecord {
        let run = self.runs.entry(run).or_default();
        run.elapsed = run.elapsed.max(elapsed);
        run
    }

    /// Must follow the last [`add`](Self::add), before anything is asked.
    pub(super) fn settle(&mut self) {
        // An entry stands again if the audit that voided it is dropped.
        let mut entries = std::mem::take(&mut self.entries);
        entries.append(&mut self.suspect);
        entries.extend(self.void.iter().map(|(entry, _)| entry));
        entries.sort_unstable();
        entries.dedup();
        let void: BTreeSet<Entry> = self.corrected().collect();
        entries.retain(|entry| !void.contains(entry) && !self.is_dropped(entry.run));
        // Units from beyond the shard show that a header was lost when files were joined.
        let own = self.own_units();
        if [entries.first(), entries.last()].iter().flatten().any(|it| !own.contains(&it.unit)) {
            self.header.shard = Shard::WHOLE;
        }
        let caught: BTreeSet<RunId> = void.iter().map(|entry| entry.run).collect();
        if !caught.is_empty() {
            let alike = entries
                .chunk_by(|one, other| (one.unit, one.subtotal) == (other.unit, other.subtotal));
            let alone = alike.filter(|alike| alike.iter().all(|entry| caught.contains(&entry.run)));
            self.suspect = alone.flatten().copied().collect();
            entries.retain(|entry| self.suspect.binary_search(entry).is_err());
        }
        self.entries = entries;
    }

    fn is_dropped(&self, run: RunId) -> bool {
        self.runs.get(&run).is_some_and(|run| run.is_dropped)
    }

    /// The entries that an audit found wrong, in order. Two audits may name the same one.
    pub(super) fn corrected(&self) -> impl Iterator<Item = Entry> {
        self.findings().map(|(entry, _)| entry)
    }

    /// Takes over what `other` says is void among the subtotals here.
    pub(crate) fn heed(&mut self, other: &Self) {
        for (id, run) in &mut self.runs {
            run.is_dropped |= other.is_dropped(*id);
        }
        let concerns_us = |&&(entry, audit): &&(Entry, RunId)| {
            self.runs.contains_key(&entry.run) && !other.is_dropped(audit)
        };
        self.void.extend(other.void.iter().filter(concerns_us));
        self.settle();
    }

    /// The records that void something.
    pub(super) fn verdicts(&self) -> impl Iterator<Item = Record> {
        let dropped = self.runs.iter().filter(|(_, run)| run.is_dropped);
        let void = self.void.iter().map(|&(entry, audit)| Record::Void { entry, audit });
        dropped.map(|(&run, _)| Record::Drop(run)).chain(void)
    }

    /// The records that `other` needs in order to say all that this one does.
    pub(super) fn records_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Record> {
        let runs = self.runs.iter().filter(|&(id, run)| other.runs.get(id) != Some(run));
        let void = self.void.difference(&other.void);
        let entries = self.saved().filter(|entry| !other.has_saved(entry));
        runs.flat_map(|(&id, run)| run.records(id))
            .chain(void.map(|&(entry, audit)| Record::Void { entry, audit }))
            .chain(entries.map(|&entry| Record::Unit(entry, Duration::ZERO)))
    }

    /// Whether every subtotal of `other` is here too, or is known to be void.
    pub(super) fn holds(&self, other: &Self) -> bool {
        let void: BTreeSet<Entry> = self.corrected().collect();
        let is_void = |entry: &Entry| void.contains(entry) || self.is_dropped(entry.run);
        other.saved().all(|entry| self.has_saved(entry) || is_void(entry))
    }

    /// The entries that are not void: those that stand, and then the suspect ones.
    pub(super) fn saved(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(&self.suspect)
    }

    fn has_saved(&self, entry: &Entry) -> bool {
        self.entries.binary_search(entry).is_ok() || self.suspect.binary_search(entry).is_ok()
    }

    /// The same for one unit.
    pub(super) fn saved_for(&self, unit: u64) -> impl Iterator<Item = &Entry> {
        [&self.entries, &self.suspect].into_iter().flat_map(move |entries| {
            let first = entries.partition_point(|entry| entry.unit < unit);
            entries[first..].iter().take_while(move |entry| entry.unit == unit)
        })
    }

    /// The suspect entries of units that no other run has counted, in order.
    pub(super) fn awaiting_recount(&self) -> impl Iterator<Item = &Entry> {
        self.suspect.iter().filter(|entry| !self.has(entry.unit))
    }

    /// The runs that have such entries.
    pub(super) fn suspect_runs(&self) -> Vec<String> {
        let runs: BTreeSet<RunId> = self.awaiting_recount().map(|entry| entry.run).collect();
        runs.iter().map(RunId::to_string).collect()
    }

    /// Each subtotal that an audit found wrong, with that audit's run.
    pub(super) fn findings(&self) -> impl Iterator<Item = (Entry, RunId)> {
        self.void.iter().copied().filter(|&(_, audit)| !self.is_dropped(audit))
    }

    /// The units of the header's shard.
    pub(crate) fn own_units(&self) -> Range<u64> {
        self.header.shard.units(self.header.job.units)
    }

    /// How many of them have been counted, and how many there are.
    pub(crate) fn progress(&self) -> (u64, u64) {
        let units = self.own_units();
        (self.counted(units.clone()).count() as u64, units.end - units.start)
    }

    /// Whether a run that goes on from here is a resumed one.
    pub(crate) fn has_begun(&self) -> bool {
        self.counted(self.own_units()).next().is_some() || !self.elapsed().is_zero()
    }

    /// Those of `units` that have been counted, in order.
    pub(super) fn counted(&self, units: Range<u64>) -> impl Iterator<Item = Counted<'_>> {
        let at = |unit: u64| self.entries.partition_point(|entry| entry.unit < unit);
        self.entries[at(units.start)..at(units.end)]
            .chunk_by(|one, other| one.unit == other.unit)
            .map(Counted)
    }

    pub(super) fn all_counted(&self) -> impl Iterator<Item = Counted<'_>> {
        self.counted(0..self.header.job.units)
    }

    pub(crate) fn missing(&self, units: Range<u64>) -> impl Iterator<Item = u64> {
        let mut counted = self.counted(units.clone()).map(Counted::unit).peekable();
        units.filter(move |unit| counted.next_if_eq(unit).is_none())
    }

    pub(crate) fn has(&self, unit: u64) -> bool {
        self.entries.binary_search_by_key(&unit, |entry| entry.unit).is_ok()
    }

    pub(crate) fn expect_agreement(&self) -> Result<(), Error> {
        let units = self.disputed();
        if units.is_empty() { Ok(()) } else { Err(Error::Disputed { units }) }
    }

    pub(super) fn disputed(&self) -> Vec<u64> {
        self.all_counted().filter(|counted| counted.is_disputed()).map(Counted::unit).collect()
    }

    /// The sum over those of `units` that have been counted. None may be disputed.
    pub(crate) fn sum(&self, units: Range<u64>) -> u128 {
        self.counted(units).map(|counted| counted.0[0].subtotal).sum()
    }

    /// The wall time of all runs together.
    pub(crate) fn elapsed(&self) -> Duration {
        self.runs.values().fold(Duration::ZERO, |sum, run| sum.saturating_add(run.elapsed))
    }
}

pub(super) fn expect_job(found: &Job, expected: &Job, path: &Path) -> Result<(), Error> {
    let describe = |job: &Job| {
        let board = if job.board.is_open() { "" } else { " with blocked squares" };
        format!("n = {}{board} by plan {}", job.board.size(), job.plan)
    };
    let expected = match (describe(found), describe(expected)) {
        _ if found == expected => return Ok(()),
        (one, other) if one != other => other,
        _ if found.board != expected.board => "the same with other squares blocked".to_owned(),
        _ => format!("the same in {} units", expected.units),
    };
    Err(FileProblem::OtherJob { found: describe(found), expected }.at(path))
}
