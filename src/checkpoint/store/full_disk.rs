//! Recording an error in a file that cannot grow.
//!
//! Without that record the file would resume to a wrong total. So its last units give way.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::destination::of_this_shard;
use super::journal::Journal;
use crate::checkpoint::Notice;
use crate::checkpoint::record::{Entry, Record, Records, RunId};
use crate::error::Error;

/// The bytes to cut off in each try. Another program may take a block that is freed.
const CUTS: [u64; 6] = [0, 256, 1 << 10, 4 << 10, 16 << 10, 64 << 10];

/// Leaves in the file all of `records` that tells of an error. Failing that, it takes the file out of use.
pub(super) fn record_errors(path: &Path, records: &Records) -> Option<Notice> {
    let records = shortest_evidence(records.clone());
    if CUTS.into_iter().any(|bytes| cut_and_write(path, bytes, records.clone()).is_ok()) {
        return Some(Notice::MadeRoom { path: path.to_owned() });
    }
    let aside = path.with_extension(format!("{}.doubted", RunId::new()));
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
