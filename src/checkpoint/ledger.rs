//! What one job's records say, from however many files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::Shard;
use super::format::{Entry, Header, Job, Record, RunId};
use crate::error::{Error, FileProblem};

#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    /// `None` if the run's own record was damaged.
    pub(super) details: Option<String>,
    elapsed: Duration,
}

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub(crate) header: Header,
    pub(super) runs: BTreeMap<RunId, Run>,
    /// After [`settle`](Self::settle): sorted, distinct, and without the void ones.
    entries: Vec<Entry>,
    /// Entries that an audit found wrong, with that audit.
    void: BTreeMap<Entry, RunId>,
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
        Self { header, runs: BTreeMap::new(), entries: Vec::new(), void: BTreeMap::new() }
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
                self.runs.entry(run).or_default().details = Some(details)
            }
            Record::Unit(entry, elapsed) => {
                self.entries.push(entry);
                self.add(Record::Stop(entry.run, elapsed));
            }
            Record::Stop(run, elapsed) => {
                let run = self.runs.entry(run).or_default();
                run.elapsed = run.elapsed.max(elapsed);
            }
            Record::Void { entry, audit } => drop(self.void.insert(entry, audit)),
        }
    }

    /// Must follow the last [`add`](Self::add), before anything is asked.
    pub(super) fn settle(&mut self) {
        self.entries.sort_unstable();
        self.entries.dedup();
        self.entries.retain(|entry| !self.void.contains_key(entry));
    }

    /// Records that say the same as all that were added.
    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        let runs = self.runs.iter().flat_map(|(&run, Run { details, elapsed })| {
            details
                .clone()
                .map(|details| Record::Run { run, details })
                .into_iter()
                .chain([Record::Stop(run, *elapsed)])
        });
        let void = self.void.iter().map(|(&entry, &audit)| Record::Void { entry, audit });
        runs.chain(void)
            .chain(self.entries.iter().map(|&entry| Record::Unit(entry, Duration::ZERO)))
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

    pub(super) fn expect_agreement(&self) -> Result<(), Error> {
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
