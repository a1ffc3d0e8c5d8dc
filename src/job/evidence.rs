//! What to record when a recount differs, and which units to give the plain search.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::checkpoint::{Entry, Record, RunId, Trust};

/// The saved entries that a recount differs from, unless they are known to be wrong.
pub(super) fn rivals(trust: &Trust, recount: Entry) -> Vec<Entry> {
    let saved = trust.unit(recount.unit).map_or(&[][..], |counted| counted.entries);
    saved
        .iter()
        .copied()
        .filter(|it| it.subtotal != recount.subtotal && !trust.is_wrong(it))
        .collect()
}

/// Only the plain search can void a subtotal. A fast recount that differs is saved twice instead.
/// Either way, one lost line cannot hide the difference.
pub(super) fn objections(recount: Entry, is_plain: bool, rivals: &[Entry]) -> Vec<Record> {
    match rivals {
        [_, ..] if !is_plain => vec![Record::Unit(recount, Duration::ZERO)],
        _ => rivals.iter().map(|&entry| Record::Void { entry, audit: recount.run }).collect(),
    }
}

/// One of the `units` for each group of runs that share one. A plain recount of that catches the
/// faulty run, whose other units then need only fast counts.
pub(super) fn one_for_each_group(trust: &Trust, units: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut groups: BTreeSet<BTreeSet<RunId>> = BTreeSet::new();
    let runs =
        |unit: u64| trust.unit(unit).iter().flat_map(|it| it.entries).map(|it| it.run).collect();
    units.filter(|&unit| groups.insert(runs(unit))).collect()
}
