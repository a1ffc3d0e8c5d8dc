//! Seeing that a file records an error, without which it would resume to a wrong total.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use super::journal::Journal;
use super::lock::PATIENCE;
use super::reader::{Reader, of_this_shard};
use crate::checkpoint::Notice;
use crate::checkpoint::record::{Entry, Record, Records};
use crate::checkpoint::trust::Trust;
use crate::error::Error;

/// The bytes to cut off in each try. Another program may take a block that is freed.
const CUTS: [u64; 6] = [0, 256, 1 << 10, 4 << 10, 16 << 10, 64 << 10];

/// The extension of a file that is taken out of use.
pub(super) const SET_ASIDE: &str = "doubted";

/// Adds what the `trust` knows against the file's own runs, if it lacks any of that.
pub(crate) fn mark_errors(path: &Path, trust: &Trust) -> Option<Notice> {
    let mut records = Reader::new(File::open(path).ok()?, path).all(&mut drop).ok()??;
    let errors = Some(trust.errors_in(&records)).filter(|errors| !errors.is_empty())?;
    let mut journal = match Journal::open(path, PATIENCE, &mut drop) {
        Ok((journal, _)) => journal,
        Err(error) => return Some(Notice::NotMarked { reason: error.to_string() }),
    };
    let twice = errors.iter().chain(&errors).cloned();
    if journal
        .begin(&records.header)
        .and_then(|()| journal.append(twice))
        .and_then(|()| journal.sync())
        .is_ok()
    {
        return Some(Notice::Marked { path: path.to_owned() });
    }
    drop(journal);
    errors.into_iter().for_each(|record| records.add(record));
    make_room(path, &records)
}

/// For a file that cannot grow: its last units give way to all of `records` that tells of an error.
/// Failing that, it is taken out of use, under a name that tells what is in doubt.
pub(super) fn make_room(path: &Path, records: &Records) -> Option<Notice> {
    let records = shortest_evidence(records.clone());
    if CUTS.into_iter().any(|bytes| cut_and_write(path, bytes, records.clone()).is_ok()) {
        return Some(Notice::MadeRoom { path: path.to_owned() });
    }
    let doubt = records.iter().find_map(|record| match record {
        Record::Fault(run) => Some(format!("run-{run}")),
        Record::Void { entry, .. } | Record::Unit(entry, _) => Some(format!("unit-{}", entry.unit)),
        Record::Doubt(unit, _) => Some(format!("unit-{unit}")),
        _ => None,
    })?;
    let aside = path.with_extension(format!("{doubt}.{SET_ASIDE}"));
    fs::rename(path, &aside).ok().map(|()| Notice::SetAside { path: aside })
}

/// One difference is enough to put a run in doubt, so it keeps the first of each run, and no other unit.
fn shortest_evidence(mut records: Records) -> Records {
    let (mut runs, mut voided_runs) = (BTreeSet::new(), BTreeSet::new());
    records.voids.retain(|(entry, _)| voided_runs.insert(entry.run));
    records.entries.sort_unstable();
    let mut is_telling = |entries: &&[Entry]| {
        // A recount that differs from another file's subtotal is known by being there twice.
        let differs = entries
            .windows(2)
            .any(|pair| pair[0].subtotal != pair[1].subtotal || pair[0] == pair[1]);
        differs && entries.iter().filter(|entry| runs.insert(entry.run)).count() > 0
    };
    let units = records.entries.chunk_by(|one, other| one.unit == other.unit);
    records.entries = units.filter(|entries| is_telling(entries)).flatten().copied().collect();
    records.entries.dedup();
    records
}

fn cut_and_write(path: &Path, bytes: u64, mut records: Records) -> Result<(), Error> {
    let (mut journal, found) = Journal::open(path, Duration::ZERO, &mut drop)?;
    of_this_shard(found, &records.header, path)?;
    journal.cut(bytes)?;
    let found = journal.read_back().unwrap_or_else(|| Records::new(records.header.clone()));
    // So that one lost line cannot hide an error, each that tells of one is there twice.
    let again = Vec::from_iter(
        records
            .iter()
            .filter(|it| matches!(it, Record::Unit(..) | Record::Void { .. } | Record::Fault(_))),
    );
    let lacking = records.exchange(found);
    journal.begin(&records.header)?;
    journal.append(lacking.iter().chain(again))?;
    journal.sync()
}
