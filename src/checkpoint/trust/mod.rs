//! The one rule for what a count can trust. It is a pure function of a set of records.
//!
//! 1. What a dropped run or a damaged line says is *discarded*: it gives no subtotal.
//! 2. A subtotal is *proved* if both a fast count and the plain search gave it. A run that gave
//!    another for that unit is *caught*, and is trusted with no unit. Nor is any run of a caught device.
//! 3. A unit *stands* if the trusted runs agree on it. It needs one of them, or two if anything
//!    differs, even what is discarded.
//!
//! So no single run, not even an audit, can overrule another. `docs/checkpoint-format.md` has the details.

mod audits;
mod devices;
mod independence;
mod missing;
mod recounts;
mod runs;
mod status;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

pub use self::audits::AuditSummary;
pub use self::independence::Independence;
pub use self::missing::MissingShards;
pub use self::runs::{RunState, RunStatus};
pub use self::status::Status;
use super::record::{Entry, Record, Records, RunId, RunInfo};
use crate::error::Error;

#[derive(Debug)]
pub(crate) struct Trust {
    /// Its entries are in order, each once, and without those of dropped runs.
    records: Records,
    /// Those of dropped runs, in order.
    dropped: Vec<Entry>,
    /// The entries that their runs were caught by, each with the audits that caught it.
    wrong: BTreeMap<Entry, BTreeSet<RunId>>,
    caught: BTreeSet<RunId>,
    /// The runs by which a device was caught.
    caught_devices: Vec<RunId>,
    /// Whether any count, not just an audit, has saved a subtotal under this rule.
    has_new_count: bool,
    /// Whether any run [owes recounts](RunInfo::owes_recounts).
    has_new_devices: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Stands(u128),
    /// Too few trusted runs have counted it. Another count mends that.
    Suspect,
    /// Trusted runs disagree, or a proof has lost its witnesses. An audit mends that.
    Disputed,
}

/// A unit that has at least one entry.
#[derive(Clone, Copy)]
pub(crate) struct Counted<'a> {
    pub(crate) unit: u64,
    pub(crate) standing: Standing,
    pub(crate) entries: &'a [Entry],
}

impl Counted<'_> {
    pub(crate) fn subtotal(&self) -> Option<u128> {
        if let Standing::Stands(subtotal) = self.standing { Some(subtotal) } else { None }
    }

    /// The entries that give the subtotal which stands.
    pub(crate) fn agreeing(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| Some(entry.subtotal) == self.subtotal())
    }

    fn is_contested(&self) -> bool {
        differ(self.entries)
    }
}

/// They are one unit's, in order.
fn differ(entries: &[Entry]) -> bool {
    entries.first().map(|entry| entry.subtotal) != entries.last().map(|entry| entry.subtotal)
}

/// Those of some entries, which are in order, that are of these units.
fn within(entries: &[Entry], units: Range<u64>) -> &[Entry] {
    let at = |unit: u64| entries.partition_point(|entry| entry.unit < unit);
    &entries[at(units.start)..at(units.end)]
}

impl Trust {
    pub(crate) fn of(mut records: Records) -> Self {
        // A void repeats the entry that it contests, so the loss of that line changes nothing.
        for (entry, _) in records.voids.clone() {
            records.add(Record::Unit(entry, Duration::ZERO));
        }
        let Records { entries, runs, .. } = &mut records;
        entries.sort_unstable();
        entries.dedup();
        let dropped = entries.extract_if(.., |entry| runs[&entry.run].is_dropped).collect();
        let mut infos = entries.iter().map(|entry| &runs[&entry.run].info);
        let has_new_count = infos.any(|info| info.rule.is_some() && !info.is_audit());
        let mut trust = Self {
            has_new_devices: runs.values().any(|run| run.info.owes_recounts()),
            records,
            dropped,
            wrong: BTreeMap::new(),
            caught: BTreeSet::new(),
            caught_devices: Vec::new(),
            has_new_count,
        };
        trust.wrong = trust.wrong_entries();
        trust.caught = trust.wrong.keys().map(|entry| entry.run).collect();
        trust.catch_devices();
        trust
    }

    fn wrong_entries(&self) -> BTreeMap<Entry, BTreeSet<RunId>> {
        let mut wrong: BTreeMap<Entry, BTreeSet<RunId>> = BTreeMap::new();
        let units = self.records.entries.chunk_by(|one, other| one.unit == other.unit);
        for entries in units.filter(|entries| self.is_contest(entries)) {
            let sides = || entries.chunk_by(|one, other| one.subtotal == other.subtotal);
            let Some(proved) = sides().max_by_key(|side| self.proof(side)) else { continue };
            let audits =
                proved.iter().map(|entry| entry.run).filter(|&run| self.info(run).is_plain());
            for &entry in sides().filter(|side| self.proof(side) < self.proof(proved)).flatten() {
                wrong.insert(entry, audits.clone().collect());
            }
        }

        let mut voiders: BTreeMap<Entry, BTreeSet<RunId>> = BTreeMap::new();
        for &(entry, audit) in &self.records.voids {
            // An audit of an earlier release catches a run by itself, and so does one that has lost a line.
            let is_recount = |other: &Entry| other.run == audit && other.subtotal != entry.subtotal;
            let is_final = self.records.runs.get(&audit).is_none_or(|run| run.info.rule.is_none())
                || !self.entries(entry.unit..entry.unit + 1).iter().any(is_recount);
            let is_live = !self.records.is_dropped(audit) && !self.records.is_dropped(entry.run);
            if is_live && (is_final || wrong.contains_key(&entry)) {
                voiders.entry(entry).or_default().insert(audit);
            }
        }
        wrong.extend(voiders);
        wrong
    }

    /// How many runs gave a subtotal, if it is proved. Should two be, the greater number decides.
    fn proof(&self, agreeing: &[Entry]) -> Option<usize> {
        let plain = agreeing.iter().filter(|entry| self.info(entry.run).is_plain()).count();
        (0 < plain && plain < agreeing.len()).then_some(agreeing.len())
    }

    /// Earlier releases let one audit settle a unit, and their files keep their totals until they are counted on.
    fn is_from_before(&self, entries: &[Entry]) -> bool {
        !self.has_new_count && entries.iter().all(|entry| self.info(entry.run).rule.is_none())
    }

    fn is_contest(&self, entries: &[Entry]) -> bool {
        differ(entries) && !self.is_from_before(entries)
    }

    fn standing(&self, entries: &[Entry]) -> Standing {
        let trusted =
            || entries.iter().filter(|entry| self.trusts(entry.run)).map(|entry| entry.subtotal);
        // A proof that rests on a caught run may be wrong, and would then catch every sound recount.
        let mut sides = entries.chunk_by(|one, other| one.subtotal == other.subtotal);
        if self.is_contest(entries)
            && trusted().count() < 2
            && sides.any(|side| self.proof(side).is_some())
        {
            return Standing::Disputed;
        }
        let Some(first) = trusted().next() else { return Standing::Suspect };
        let agreeing = entries
            .chunk_by(|one, other| one.subtotal == other.subtotal)
            .find(|side| side[0].subtotal == first);
        // A fault may repeat itself, so a subtotal that an audit has contradicted needs a proof.
        let is_contradicted = agreeing.is_some_and(|side| {
            side.iter().any(|entry| self.is_wrong(entry)) && self.proof(side).is_none()
        });
        if trusted().any(|other| other != first) || is_contradicted && !self.is_from_before(entries)
        {
            Standing::Disputed
        } else if (self.is_contest(entries) || self.is_doubted(entries[0].unit, first))
            && !self.has_a_second(entries)
        {
            Standing::Suspect
        } else {
            Standing::Stands(first)
        }
    }

    /// Whether two trusted runs have counted the unit. One device does not confirm itself.
    fn has_a_second(&self, entries: &[Entry]) -> bool {
        let mut infos =
            entries.iter().filter(|entry| self.trusts(entry.run)).map(|entry| self.info(entry.run));
        infos.next().is_some_and(|first| infos.any(|other| !first.shares_device(other)))
    }

    /// Whether something that is discarded gives the unit another subtotal.
    fn is_doubted(&self, unit: u64, subtotal: u128) -> bool {
        let damaged = self.records.doubts.range((unit, 0)..(unit + 1, 0)).map(|doubt| doubt.1);
        let dropped = within(&self.dropped, unit..unit + 1).iter().map(|entry| entry.subtotal);
        damaged.chain(dropped).any(|other| other != subtotal)
    }

    pub(crate) fn trusts(&self, run: RunId) -> bool {
        !self.caught.contains(&run) && !self.records.is_dropped(run)
    }

    pub(crate) fn records(&self) -> &Records {
        &self.records
    }

    pub(crate) fn into_records(mut self) -> Records {
        self.records.entries.extend(self.dropped);
        self.records
    }

    /// The run must have an entry.
    pub(crate) fn info(&self, run: RunId) -> &RunInfo {
        &self.records.runs[&run].info
    }

    fn entries(&self, units: Range<u64>) -> &[Entry] {
        within(&self.records.entries, units)
    }

    /// Those of `units` that have an entry, in order.
    pub(crate) fn counted(&self, units: Range<u64>) -> impl Iterator<Item = Counted<'_>> {
        let units = self.entries(units).chunk_by(|one, other| one.unit == other.unit);
        units.map(|entries| Counted {
            unit: entries[0].unit,
            standing: self.standing(entries),
            entries,
        })
    }

    pub(crate) fn all_counted(&self) -> impl Iterator<Item = Counted<'_>> {
        self.counted(0..self.records.header.subject.units)
    }

    pub(crate) fn unit(&self, unit: u64) -> Option<Counted<'_>> {
        self.counted(unit..unit + 1).next()
    }

    pub(crate) fn units_that_are(&self, standing: Standing) -> impl Iterator<Item = u64> {
        self.all_counted().filter(move |it| it.standing == standing).map(|it| it.unit)
    }

    /// Those of `units` that a count has to count: they have no entry, or are suspect.
    pub(crate) fn missing(&self, units: Range<u64>) -> impl Iterator<Item = u64> {
        let mut held =
            self.counted(units.clone()).filter(|it| it.standing != Standing::Suspect).peekable();
        units.filter(move |&unit| held.next_if(|it| it.unit == unit).is_none())
    }

    pub(crate) fn is_wrong(&self, entry: &Entry) -> bool {
        self.wrong.contains_key(entry)
    }

    /// Each entry that is known to be wrong, with each audit that showed it.
    pub(crate) fn findings(&self) -> impl Iterator<Item = (Entry, RunId)> {
        self.wrong
            .iter()
            .flat_map(|(&entry, audits)| audits.iter().map(move |&audit| (entry, audit)))
    }

    /// The subtotal of a suspect unit that has one trusted run, and needs a second.
    pub(crate) fn unconfirmed(&self, counted: &Counted<'_>) -> Option<u128> {
        let trusted = || counted.entries.iter().find(|entry| self.trusts(entry.run));
        (counted.standing == Standing::Suspect).then(trusted)?.map(|entry| entry.subtotal)
    }

    /// The units that rest on one run, from which a dropped run or a damaged line differs.
    pub(crate) fn units_to_audit(&self) -> Vec<u64> {
        let discarded =
            self.dropped.iter().map(|it| it.unit).chain(self.records.doubts.iter().map(|it| it.0));
        let is_doubted = |&unit: &u64| {
            let subtotal = self.unit(unit).and_then(|counted| self.unconfirmed(&counted));
            subtotal.is_some_and(|subtotal| self.is_doubted(unit, subtotal))
        };
        BTreeSet::from_iter(discarded.filter(is_doubted)).into_iter().collect()
    }

    /// The caught runs that have a suspect unit.
    pub(crate) fn suspect_runs(&self) -> Vec<String> {
        let suspect = self.all_counted().filter(|it| it.standing == Standing::Suspect);
        let runs = suspect
            .flat_map(|it| it.entries)
            .map(|entry| entry.run)
            .filter(|&run| !self.trusts(run));
        BTreeSet::from_iter(runs).iter().map(RunId::to_string).collect()
    }

    /// The count, if every unit stands, and the CPU has recounted enough of the devices' units.
    pub(crate) fn total(&self) -> Result<u128, Error> {
        let disputed = Vec::from_iter(self.units_that_are(Standing::Disputed));
        let suspect = self.units_that_are(Standing::Suspect).count() as u64;
        let units = self.records.header.subject.units;
        match units - self.all_counted().count() as u64 {
            _ if !disputed.is_empty() => Err(Error::Disputed { units: disputed }),
            _ if suspect > 0 => Err(Error::Suspect { runs: self.suspect_runs(), units: suspect }),
            0 => match self.recounts(0..units).missing {
                0 => Ok(self.all_counted().filter_map(|it| it.subtotal()).sum()),
                missing => Err(Error::Unchecked { missing }),
            },
            missing => Err(Error::Incomplete { missing, units }),
        }
    }

    /// The drops and voids that `file` lacks for its own runs to be judged by it alone.
    pub(crate) fn warnings_for(&self, file: &Records) -> Vec<Record> {
        let dropped =
            file.runs.iter().filter(|&(&id, run)| self.records.is_dropped(id) && !run.is_dropped);
        let concerns_it = |void: &(Entry, RunId)| {
            let is_party =
                file.runs.contains_key(&void.0.run) && file.own_units().contains(&void.0.unit);
            (is_party || file.runs.contains_key(&void.1)) && !file.voids.contains(void)
        };
        let voids =
            self.findings().filter(concerns_it).map(|(entry, audit)| Record::Void { entry, audit });
        dropped.map(|(&id, _)| Record::Drop(id)).chain(voids).collect()
    }

    /// Whether any run is caught, or any unit disputed.
    pub(crate) fn shows_an_error(&self) -> bool {
        !self.caught.is_empty() || self.units_that_are(Standing::Disputed).next().is_some()
    }

    /// The voids, faults and doubts that `file` lacks, for it to give no wrong total by itself.
    pub(crate) fn errors_in(&self, file: &Records) -> Vec<Record> {
        let voids =
            self.warnings_for(file).into_iter().filter(|it| matches!(it, Record::Void { .. }));
        // A void can be overturned, so only a device's own fault is passed on to its other runs.
        let culprits = Vec::from_iter(self.records.runs.values().filter(|run| run.is_faulty));
        let faults = file.runs.iter().filter(|(_, run)| {
            !run.is_faulty && culprits.iter().any(|it| it.info.shares_device(&run.info))
        });
        let disputed = file
            .entries
            .iter()
            .filter(|it| self.unit(it.unit).is_some_and(|it| it.standing == Standing::Disputed));
        let doubts = BTreeSet::from_iter(
            disputed.flat_map(|it| self.rivals(it)).map(|it| (it.unit, it.subtotal)),
        );
        let doubts =
            doubts.difference(&file.doubts).map(|&(unit, subtotal)| Record::Doubt(unit, subtotal));
        voids.chain(faults.map(|(&run, _)| Record::Fault(run))).chain(doubts).collect()
    }

    /// All the records, and again each that tells of an error. So the loss of one line clears no run.
    pub(crate) fn evidence(&self) -> impl Iterator<Item = Record> {
        let voids = self.findings().map(|(entry, audit)| Record::Void { entry, audit });
        let runs = self.records.runs.iter();
        let marked = runs.filter(|&(id, run)| run.is_dropped || self.caught_devices.contains(id));
        let doubts =
            self.records.doubts.iter().map(|&(unit, subtotal)| Record::Doubt(unit, subtotal));
        let contested = self.all_counted().filter(Counted::is_contested).flat_map(|it| it.entries);
        // A dropped entry is kept only if it differs from another, so that the doubt outlasts the merge.
        let dropped = self.dropped.iter().filter(|it| self.rivals(it).next().is_some());
        let again = contested.chain(dropped.clone()).chain(dropped);
        (self.records.iter().chain(voids).chain(doubts))
            .chain(marked.flat_map(|(&id, run)| run.records(id)))
            .chain(again.map(|&entry| Record::Unit(entry, Duration::ZERO)))
    }

    /// The entries that give its unit another subtotal, even dropped ones.
    fn rivals(&self, entry: &Entry) -> impl Iterator<Item = &Entry> + Clone {
        let (unit, subtotal) = (entry.unit..entry.unit + 1, entry.subtotal);
        let all = self.entries(unit.clone()).iter().chain(within(&self.dropped, unit));
        all.filter(move |other| other.subtotal != subtotal)
    }
}
