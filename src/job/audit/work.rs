//! What an audit is to recount, round by round, and what it has found.

use std::collections::BTreeSet;

use super::sample::Selection;
use super::{AuditReport, Correction};
use crate::checkpoint::{
    AuditInfo, AuditKey, Checkpoints, Entry, RunId, SeedSource, Shard, Standing, Trust,
};
use crate::error::Error;
use crate::job::evidence::one_for_each_group;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    /// The CPU's fast kernels recount the units that need a second run, but no plain one.
    Confirm,
    /// The chosen units are recounted: plainly, or as fast as was asked.
    Recount,
    /// The plain search counts one unit for each group of runs that fast recounts have differed from.
    Witness,
    /// The CPU counts fast the units that are not settled, since the plain search can meet a fault too.
    Fast,
    /// The plain search counts the rest.
    Plain,
}

pub(super) const ROUNDS: [Round; 5] =
    [Round::Confirm, Round::Recount, Round::Witness, Round::Fast, Round::Plain];

/// This shard's share of an audit.
pub(super) struct Work {
    pub(super) info: AuditInfo,
    /// Its runs so far.
    pub(super) own: BTreeSet<RunId>,
    /// The units that have a subtotal, and how many of them it drew.
    saved: u64,
    sampled: u64,
    /// Those of the rounds `Recount` and `Confirm`.
    chosen: Vec<u64>,
    to_confirm: Vec<u64>,
}

impl Work {
    pub(super) fn new(
        trust: &Trust,
        (key, part, seed_source): (AuditKey, Shard, Option<SeedSource>),
        named: &[u64],
        own: BTreeSet<RunId>,
    ) -> Result<Self, Error> {
        let Selection { saved, drawn, mut chosen, of_missed_runs, unconfirmed: mut to_confirm } =
            Selection::new(trust, key, part, named)?;
        let mut confirmed = BTreeSet::new();
        for counted in trust.all_counted().filter(|counted| counted.entries.len() > 1) {
            let runs = Vec::from_iter(
                trust.witnesses(&counted).map(|(run, _)| run).filter(|run| !own.contains(run)),
            );
            confirmed.extend(runs.iter().copied().filter(|_| runs.len() > 1));
        }
        let extra = of_missed_runs
            .into_iter()
            .filter(|(run, _)| !confirmed.contains(run) && trust.trusts(*run));
        if key.is_fast { &mut chosen } else { &mut to_confirm }.extend(extra.map(|(_, unit)| unit));
        for units in [&mut chosen, &mut to_confirm] {
            units.sort_unstable();
            units.dedup();
        }
        // A device may be the one in doubt, so only the plain search stands in for the CPU's fast kernels.
        to_confirm.retain(|unit| key.is_fast || chosen.binary_search(unit).is_err());

        // A fast recount takes nothing from a later one by the plain search, which can see more.
        let is_other_audit = |entry: &Entry| {
            let info = trust.info(entry.run);
            (info.is_plain() || key.is_fast && info.is_recount()) && !own.contains(&entry.run)
        };
        let is_fresh = |&&unit: &&u64| {
            trust.unit(unit).is_some_and(|it| !it.entries.iter().any(is_other_audit))
        };
        let info = AuditInfo {
            key,
            seed_source,
            part,
            planned: chosen.len() as u64,
            fresh: drawn.iter().filter(is_fresh).count() as u64,
            basis: trust.basis(),
            drawn_from: Some(saved),
        };
        Ok(Self { info, own, saved, sampled: drawn.len() as u64, chosen, to_confirm })
    }

    pub(super) fn total(&self) -> u64 {
        (self.chosen.len() + self.to_confirm.len()) as u64
    }

    fn units(&self) -> BTreeSet<u64> {
        self.chosen.iter().chain(&self.to_confirm).copied().collect()
    }

    /// Its runs that have recounted the sample, but for dropped ones.
    fn recounts(&self, trust: &Trust) -> BTreeSet<RunId> {
        let is_recount =
            |&run: &RunId| trust.info(run).is_recount() && !trust.records().is_dropped(run);
        self.own.iter().copied().filter(is_recount).collect()
    }

    /// The `trust` must have all its own records.
    pub(super) fn left(&self, round: Round, trust: &Trust) -> Vec<u64> {
        let recounts = self.recounts(trust);
        let has = |unit: u64, is_wanted: &dyn Fn(RunId) -> bool| {
            trust.unit(unit).is_some_and(|it| {
                it.entries.iter().any(|it| trust.trusts(it.run) && is_wanted(it.run))
            })
        };
        let is_own = |run: RunId| self.own.contains(&run);
        // Even a proof may be wrong, so only a subtotal that this audit has found too settles a unit.
        let is_open = |&unit: &u64| {
            !trust.unit(unit).is_some_and(|it| it.agreeing().any(|it| is_own(it.run)))
        };
        let open = self.units().into_iter().filter(is_open);
        match round {
            Round::Confirm => {
                self.to_confirm.iter().copied().filter(|&unit| !has(unit, &is_own)).collect()
            }
            Round::Recount => self
                .chosen
                .iter()
                .copied()
                .filter(|&unit| !has(unit, &|run| recounts.contains(&run)))
                .collect(),
            Round::Witness => {
                let lacks_plain =
                    |&unit: &u64| !has(unit, &|run| is_own(run) && trust.info(run).is_plain());
                one_for_each_group(trust, open.filter(lacks_plain))
            }
            Round::Fast | Round::Plain => open.collect(),
        }
    }

    pub(super) fn conclude(&self, files: &Checkpoints) -> AuditReport {
        let trust = files.trust();
        let recounts = self.recounts(trust);
        let is_own = |run: RunId| self.own.contains(&run) && trust.info(run).started.is_some();
        let was_recounted = |unit: u64| {
            trust.unit(unit).is_some_and(|it| it.entries.iter().any(|it| is_own(it.run)))
        };
        let found =
            trust.findings().map(|(entry, _)| entry).filter(|entry| was_recounted(entry.unit));
        let correction = |entry: Entry| {
            let recounted = trust.unit(entry.unit)?.subtotal()?;
            Some(Correction {
                unit: entry.unit,
                saved: entry.subtotal,
                recounted,
                run: entry.run.to_string(),
            })
        };
        AuditReport {
            size: files.board().size(),
            seed: self.info.key.seed,
            sampled: self.sampled,
            fresh: self.info.fresh,
            recounted: self.units().len() as u64,
            saved: self.saved,
            corrections: BTreeSet::from_iter(found).into_iter().filter_map(correction).collect(),
            bad_share_bound: trust.audit(&recounts).bad_share_bound,
            independence: trust
                .independence(|run, _| recounts.contains(&run), |unit| files.suits_devices(unit)),
            suspect_runs: trust.suspect_runs(),
            disputed: trust.units_that_are(Standing::Disputed).collect(),
        }
    }
}
