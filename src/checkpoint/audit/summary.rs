//! What the audits in some files prove, by their records alone.

use std::collections::{BTreeMap, BTreeSet};

use super::super::format::RunId;
use super::super::run_record::RunRecord;
use super::super::{Ledger, Shard};
use super::sample::{bad_share_bound, basis};

/// One audit that some [`Checkpoints`](crate::Checkpoints) record, with all its shards and runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditSummary {
    /// The seed of its sample, if that was recorded.
    pub seed: Option<u64>,
    /// The units that it has recounted.
    pub recounted: u64,
    /// The subtotals that it found wrong.
    pub corrections: u64,
    /// Whether it is known to have recounted all that it chose.
    pub is_complete: bool,
    /// As [`AuditReport::bad_share_bound`](crate::AuditReport::bad_share_bound). It is also `None` if
    /// the subtotals are no longer those that were sampled.
    pub bad_share_bound: Option<f64>,
}

/// What the runs of one audit have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) seed: u64,
    pub(super) sample: u64,
    pub(super) shards: u32,
}

impl Key {
    pub(super) fn of(run: &RunRecord) -> Option<Self> {
        let shards = run.field::<Shard>("part")?.count();
        Some(Self { seed: run.field("seed")?, sample: run.field("sample")?, shards })
    }
}

impl AuditSummary {
    pub(in crate::checkpoint) fn all(ledger: &Ledger) -> Vec<Self> {
        let mut audits: BTreeMap<Result<Key, RunId>, BTreeSet<RunId>> = BTreeMap::new();
        for (&id, run) in ledger.runs.iter().filter(|(_, run)| run.is_audit() && !run.is_dropped) {
            audits.entry(Key::of(run).ok_or(id)).or_default().insert(id);
        }
        let basis = basis(ledger);
        audits.into_iter().map(|(key, runs)| Self::of(ledger, key.ok(), &runs, basis)).collect()
    }

    fn of(ledger: &Ledger, key: Option<Key>, ids: &BTreeSet<RunId>, basis: u32) -> Self {
        let runs = || ids.iter().map(|id| &ledger.runs[id]);
        let own = ledger.saved().filter(|entry| ids.contains(&entry.run));
        let recounted = own.map(|entry| entry.unit).collect::<BTreeSet<u64>>().len() as u64;
        let corrections = ledger.findings().filter(|(_, audit)| ids.contains(audit)).count() as u64;
        // A repeat draws nothing fresh, but takes nothing from the first.
        let mut parts: BTreeMap<u32, (u64, u64)> = BTreeMap::new();
        for run in runs() {
            let (planned, fresh) =
                parts.entry(run.field("part").map_or(0, Shard::index)).or_default();
            *planned = run.field("planned").unwrap_or(0).max(*planned);
            *fresh = run.field("fresh").unwrap_or(0).max(*fresh);
        }
        let (planned, fresh) = parts.values().fold((0, 0), |(planned, fresh): (u64, u64), part| {
            (planned.saturating_add(part.0), fresh.saturating_add(part.1))
        });
        let is_complete =
            key.is_some_and(|key| parts.len() == key.shards as usize) && recounted >= planned;
        let is_current = runs().all(|run| run.field("basis") == Some(basis));
        let is_clean = corrections == 0 && ledger.awaiting_recount().next().is_none();
        Self {
            seed: key.map(|key| key.seed),
            recounted,
            corrections,
            is_complete,
            bad_share_bound: bad_share_bound(fresh.min(recounted))
                .filter(|_| is_complete && is_current && is_clean),
        }
    }
}
