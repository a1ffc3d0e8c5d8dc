//! One job's records, from however many files. Their order and their repeats mean nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::{Entry, Header, Record, Role, RunId, RunInfo, RunRecord, Shard};
use crate::error::Error;

#[derive(Clone, Debug)]
pub(crate) struct Records {
    pub(crate) header: Header,
    pub(crate) runs: BTreeMap<RunId, RunRecord>,
    pub(crate) entries: Vec<Entry>,
    /// Entries that differ from an audit's recount, each with that audit's run.
    pub(crate) voids: BTreeSet<(Entry, RunId)>,
    /// The units and subtotals that damaged lines read as.
    pub(crate) doubts: BTreeSet<(u64, u128)>,
}

impl Records {
    pub(crate) fn new(header: Header) -> Self {
        Self {
            header,
            runs: BTreeMap::new(),
            entries: Vec::new(),
            voids: BTreeSet::new(),
            doubts: BTreeSet::new(),
        }
    }

    /// Readies it for the records under another header. Several shards make a whole count.
    pub(crate) fn join(&mut self, header: &Header, path: &Path) -> Result<(), Error> {
        self.header.subject.expect(&header.subject, path)?;
        if header.shard != self.header.shard {
            self.header.shard = Shard::WHOLE;
        }
        Ok(())
    }

    /// Whether the run only records that a device failed its self-test. It is then part of no count or audit.
    pub(crate) fn never_began(&self, run: RunId) -> bool {
        let is_bare_fault = |it: &RunRecord| it.is_faulty && it.info.role == Role::Count;
        self.runs.get(&run).is_some_and(is_bare_fault)
            && self.entries.iter().all(|it| it.run != run)
    }

    pub(crate) fn add(&mut self, record: Record) {
        match record {
            Record::Run { run, details } => {
                let run = self.run_at(run, Duration::ZERO);
                let info = RunInfo::parse(&details);
                // A published copy must not hide which host and card a run was on.
                if info.names_its_host() || !run.info.names_its_host() {
                    (run.info, run.details) = (info, Some(details));
                }
                run.epoch = run.epoch.max(run.info.started.unwrap_or(0));
            }
            Record::Unit(entry, elapsed) => {
                // A unit from beyond the shard shows that a header was lost when files were joined.
                if !self.own_units().contains(&entry.unit) {
                    self.header.shard = Shard::WHOLE;
                }
                self.entries.push(entry);
                self.run_at(entry.run, elapsed);
            }
            Record::Seen(run, elapsed, time) => {
                let run = self.run_at(run, elapsed);
                run.epoch = run.epoch.max(time.saturating_sub(elapsed.as_secs()));
            }
            Record::Stop(run, elapsed) => self.run_at(run, elapsed).has_ended = true,
            Record::Drop(run) => self.run_at(run, Duration::ZERO).is_dropped = true,
            Record::Void { entry, audit } => drop(self.voids.insert((entry, audit))),
            Record::Fault(run) => self.run_at(run, Duration::ZERO).is_faulty = true,
            Record::Doubt(unit, subtotal) => drop(self.doubts.insert((unit, subtotal))),
        }
    }

    fn run_at(&mut self, run: RunId, elapsed: Duration) -> &mut RunRecord {
        let run = self.runs.entry(run).or_default();
        run.elapsed = run.elapsed.max(elapsed);
        run
    }

    /// These records and those of `other`, which is of the same job.
    pub(crate) fn with(mut self, other: &Self) -> Self {
        self.entries.reserve_exact(other.entries.len());
        other.iter().for_each(|record| self.add(record));
        self
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Record> {
        let runs = self.runs.iter().flat_map(|(&id, run)| run.records(id));
        let voids = self.voids.iter().map(|&(entry, audit)| Record::Void { entry, audit });
        runs.chain(voids)
            .chain(self.doubts.iter().map(|&(unit, subtotal)| Record::Doubt(unit, subtotal)))
            .chain(self.entries.iter().map(|&entry| Record::Unit(entry, Duration::ZERO)))
    }

    /// Takes in all that `file` has, and returns what that lacks.
    pub(crate) fn exchange(&mut self, mut file: Self) -> Self {
        let mut lacking = std::mem::replace(self, Self::new(self.header.clone()));
        file.entries.sort_unstable();
        lacking.entries.retain(|entry| {
            !file.is_dropped(entry.run) && file.entries.binary_search(entry).is_err()
        });
        lacking.entries.shrink_to_fit();
        lacking.voids.retain(|void| !file.voids.contains(void));
        lacking.doubts.retain(|doubt| !file.doubts.contains(doubt));
        lacking.runs.retain(|id, run| file.runs.get(id) != Some(run));
        *self = Self { header: lacking.header.clone(), ..file }.with(&lacking);
        lacking
    }

    pub(crate) fn is_dropped(&self, run: RunId) -> bool {
        self.runs.get(&run).is_some_and(|run| run.is_dropped)
    }

    /// The units of the header's shard.
    pub(crate) fn own_units(&self) -> Range<u64> {
        self.header.shard.units(self.header.subject.units)
    }

    /// Whether a run that goes on from here is a resumed one.
    pub(crate) fn has_begun(&self) -> bool {
        !self.entries.is_empty()
            || self.runs.values().any(|run| run.has_ended || !run.elapsed.is_zero())
    }

    /// The wall time of all runs together.
    pub(crate) fn elapsed(&self) -> Duration {
        self.elapsed_of(|_| true)
    }

    /// The time of all runs' threads together. A device counts as one.
    pub(crate) fn thread_time(&self) -> Duration {
        let time =
            |run: &RunRecord| run.elapsed.saturating_mul(run.info.threads.unwrap_or(1).max(1));
        self.runs.values().map(time).fold(Duration::ZERO, Duration::saturating_add)
    }

    /// That of some runs. Those that one process made side by side count once.
    pub(crate) fn elapsed_of(&self, is_wanted: impl Fn(&RunRecord) -> bool) -> Duration {
        let mut longest: BTreeMap<RunId, Duration> = BTreeMap::new();
        for (&id, run) in self.runs.iter().filter(|(_, run)| is_wanted(run)) {
            let time = longest.entry(run.info.beside.unwrap_or(id)).or_default();
            *time = run.elapsed.max(*time);
        }
        longest.into_values().fold(Duration::ZERO, Duration::saturating_add)
    }
}
