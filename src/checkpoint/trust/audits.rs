//! What the audits in some files prove, by their records alone.

use std::collections::{BTreeMap, BTreeSet};

use super::{Independence, Trust};
use crate::checkpoint::record::{AuditInfo, AuditKey, RunId, SeedSource};

/// One audit that some [`Checkpoints`](crate::Checkpoints) record, with all its shards and runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditSummary {
    /// The seed of its sample, if that was recorded.
    pub seed: Option<u64>,
    /// Where the seed came from, if that was recorded.
    pub seed_source: Option<SeedSource>,
    /// The units that it has recounted.
    pub recounted: u64,
    /// The subtotals that it found wrong.
    pub corrections: u64,
    /// Whether it is known to have recounted all that it chose.
    pub is_complete: bool,
    /// As [`AuditReport::bad_share_bound`](crate::AuditReport::bad_share_bound). It is also `None` if
    /// the subtotals are no longer those that were sampled.
    pub bad_share_bound: Option<f64>,
    /// Those of its `corrections` that were its own recounts.
    pub own_errors: u64,
    /// Whether fast kernels recounted its sample, on the CPU or on a device.
    pub is_fast: bool,
    /// How many units had a subtotal when it drew, if that was recorded.
    pub drawn_from: Option<u64>,
    /// Whether the files now hold more or other subtotals than it drew from.
    pub is_outdated: bool,
    /// What its recounts share with the count.
    pub independence: Independence,
    /// The seed of each of its shards, if those drew their own. [`seed`](Self::seed) is then the first.
    pub shard_seeds: Vec<u64>,
}

impl Trust {
    pub(crate) fn audits(&self, suits_devices: impl Fn(u64) -> bool) -> Vec<AuditSummary> {
        let summary = |runs: &BTreeSet<RunId>| AuditSummary {
            independence: self.independence(|run, _| runs.contains(&run), &suits_devices),
            ..self.audit(runs)
        };
        self.runs_by_audit().iter().map(summary).collect()
    }

    /// The runs that have recounted each audit's sample.
    pub(crate) fn runs_by_audit(&self) -> Vec<BTreeSet<RunId>> {
        let runs =
            self.records.runs.iter().filter(|(_, run)| run.info.is_recount() && !run.is_dropped);
        let mut runs =
            Vec::from_iter(runs.map(|(&id, run)| (run.info.started, id, run.info.audit())));
        runs.sort_by_key(|&(started, id, _)| (started, id));
        let mut audits: BTreeMap<Result<(AuditKey, u32), RunId>, BTreeSet<RunId>> = BTreeMap::new();
        // Shards with seeds of their own belong together by their turn: each one's first seed, each one's second.
        let (mut turns, mut names) = (BTreeMap::new(), BTreeMap::new());
        for (_, id, audit) in runs {
            let name = audit.map(|AuditInfo { key, part, basis, .. }| {
                let name_by_turn = || {
                    let turn = turns
                        .entry((AuditKey { seed: 0, ..key }, basis, part.index()))
                        .or_insert(u64::MAX);
                    *turn -= 1;
                    (AuditKey { seed: *turn, ..key }, basis)
                };
                match key.is_of_one_shard() {
                    true => *names.entry((key, part.index())).or_insert_with(name_by_turn),
                    false => (key, 0),
                }
            });
            audits.entry(name.ok_or(id)).or_default().insert(id);
        }
        audits.into_values().collect()
    }

    /// What these runs prove. They have recounted the sample of one audit. It leaves out their independence.
    pub(crate) fn audit(&self, runs: &BTreeSet<RunId>) -> AuditSummary {
        let mut infos = Vec::from_iter(runs.iter().filter_map(|&run| self.info(run).audit()));
        infos.sort_by_key(|info| info.part.index());
        let (mut saved, mut recounted, mut all_stand) = (0, 0, true);
        for counted in self.all_counted() {
            saved += 1;
            recounted += u64::from(counted.entries.iter().any(|entry| runs.contains(&entry.run)));
            all_stand &= counted.subtotal().is_some();
        }
        let key = infos.first().map(|info| info.key);
        // The plain search finds an error, even for a fast audit.
        let is_own = |run: &RunId| {
            let audit = self.records.runs.get(run).and_then(|it| it.info.audit());
            runs.contains(run)
                || audit
                    .is_some_and(|it| it.key.is_fast && infos.iter().any(|own| own.key == it.key))
        };
        let found = || self.wrong.iter().filter(|(_, audits)| audits.iter().any(is_own));
        let corrections = found().count() as u64;
        // A repeat draws nothing fresh, but takes nothing from the first. A later rule plans fewer plain recounts.
        let mut parts: BTreeMap<u32, ((Option<u32>, u64), u64)> = BTreeMap::new();
        for (rule, info) in
            runs.iter().filter_map(|&run| Some((self.info(run).rule, self.info(run).audit()?)))
        {
            let (planned, fresh) = parts.entry(info.part.index()).or_default();
            (*planned, *fresh) = ((rule, info.planned).max(*planned), info.fresh.max(*fresh));
        }
        let planned = parts.values().map(|part| part.0.1).fold(0, u64::saturating_add);
        let fresh = parts.values().map(|part| part.1).fold(0, u64::saturating_add);
        let is_complete =
            key.is_some_and(|key| parts.len() == key.parts as usize) && recounted >= planned;
        let basis = self.basis();
        let is_outdated = infos.iter().any(|info| info.basis != basis);
        let is_clean = is_complete && corrections == 0 && !is_outdated;
        // An audit with a drawn seed can be repeated by giving that seed.
        let was_drawn = |seed: u64| {
            infos.iter().any(|it| it.key.seed == seed && it.seed_source == Some(SeedSource::Drawn))
        };
        let mut sources = infos.iter().map(|it| {
            if was_drawn(it.key.seed) { Some(SeedSource::Drawn) } else { it.seed_source }
        });
        let mut shard_seeds = Vec::from_iter(
            infos.iter().filter(|it| it.key.is_of_one_shard()).map(|it| it.key.seed),
        );
        shard_seeds.dedup();
        AuditSummary {
            seed: key.map(|key| key.seed),
            seed_source: sources
                .clone()
                .find(|&it| it != Some(SeedSource::Drawn))
                .or(sources.next())
                .flatten(),
            shard_seeds,
            recounted,
            corrections,
            is_complete,
            own_errors: found().filter(|(entry, _)| is_own(&entry.run)).count() as u64,
            is_fast: key.is_some_and(|key| key.is_fast),
            drawn_from: infos.iter().filter_map(|info| info.drawn_from).min(),
            is_outdated,
            independence: Independence::default(),
            bad_share_bound: match fresh.min(recounted) {
                _ if !all_stand || !runs.iter().all(|&run| self.trusts(run)) => None,
                _ if recounted == saved => Some(0.0),
                // The share of wrong units at which that many draws would all miss only one time in twenty.
                draws @ 1.. if is_clean => Some(1.0 - 0.05f64.powf(1.0 / draws as f64)),
                _ => None,
            },
        }
    }

    /// A checksum of the subtotals that stand. A bound holds only for those that it was drawn from.
    pub(crate) fn basis(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for (unit, subtotal) in self.all_counted().filter_map(|it| Some((it.unit, it.subtotal()?)))
        {
            hasher.update(&unit.to_le_bytes());
            hasher.update(&subtotal.to_le_bytes());
        }
        hasher.finalize()
    }
}
