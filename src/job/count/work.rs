//! What the files leave to a count, and its next step.

use std::collections::BTreeSet;
use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use crate::checkpoint::{Entry, Records, RunId, Standing, Trust};
use crate::job::evidence::one_for_each_group;
use crate::machine::random_seed;
use crate::method::Plan;

pub(super) struct Work {
    /// That of a merge of all the files.
    pub(super) trust: Trust,
    pub(super) shard: Range<u64>,
    /// The shard's units that no trusted run has counted, those that need a second, and those on
    /// which trusted runs disagree.
    pub(super) missing: Vec<u64>,
    unconfirmed: Vec<u64>,
    pub(super) disputed: Vec<u64>,
    /// The shard's units that its own file or folder holds, and those that only other files do.
    pub(super) done: u64,
    pub(super) skipped: u64,
    /// Over those that are done.
    pub(super) partial_sum: u128,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// The plain search takes a side in a dispute.
    Witness,
    Count,
    /// The CPU gives a second subtotal, since a device might only repeat its own error.
    Confirm,
    /// The CPU recounts random units of devices.
    Check,
}

impl Work {
    /// A shard leaves it to the merge to speak of a dispute among `others`.
    pub(super) fn new(
        own: Records,
        shard: Range<u64>,
        others: Option<&Records>,
        is_total: bool,
    ) -> Self {
        let is_other = |run: RunId| !own.runs.contains_key(&run);
        let foreign = BTreeSet::from_iter(
            others.iter().flat_map(|it| it.runs.keys().copied()).filter(|&it| is_other(it)),
        );
        let mut is_held = vec![false; shard.clone().count()];
        for entry in own.entries.iter().filter(|entry| shard.contains(&entry.unit)) {
            is_held[(entry.unit - shard.start) as usize] = true;
        }
        let trust = Trust::of(others.into_iter().fold(own, Records::with));
        let (mut unconfirmed, mut disputed) = (Vec::new(), Vec::new());
        let (mut done, mut skipped, mut partial_sum) = (0, 0, 0);
        for counted in trust.counted(shard.clone()) {
            let is_own = |entry: &Entry| trust.trusts(entry.run) && !foreign.contains(&entry.run);
            let is_held = is_held[(counted.unit - shard.start) as usize]
                && counted.entries.iter().any(is_own);
            match counted.standing {
                Standing::Suspect => {
                    unconfirmed.extend(trust.unconfirmed(&counted).map(|_| counted.unit))
                }
                Standing::Disputed if is_held || is_total => disputed.push(counted.unit),
                Standing::Stands(subtotal) if is_held && counted.entries.iter().any(is_own) => {
                    (done, partial_sum) = (done + 1, partial_sum + subtotal)
                }
                _ => skipped += 1,
            }
        }
        let missing = trust
            .missing(shard.clone())
            .filter(|unit| unconfirmed.binary_search(unit).is_err())
            .collect();
        Self { trust, shard, missing, unconfirmed, disputed, done, skipped, partial_sum }
    }

    /// The units that it answers for.
    pub(super) fn total(&self) -> u64 {
        self.shard.end - self.shard.start - self.skipped
    }

    pub(super) fn is_done(&self) -> bool {
        self.done == self.total()
    }

    /// `own` is what this process has saved. Disputes come first, as they may catch a device.
    pub(super) fn next_step(&self, plan: &Plan, own: &Records) -> Option<(Step, Vec<u64>)> {
        let steps =
            [(Step::Count, self.missing.clone()), (Step::Confirm, self.unconfirmed.clone())];
        let first =
            |steps: [(Step, Vec<u64>); 2]| steps.into_iter().find(|(_, units)| !units.is_empty());
        if !self.disputed.is_empty() {
            return first(self.ways_to_settle(own));
        }
        first(steps).or_else(|| {
            Some((Step::Check, self.units_to_check(plan))).filter(|it| !it.1.is_empty())
        })
    }

    /// The plain search can meet a fault too, so where it has agreed with nobody the fast one follows.
    fn ways_to_settle(&self, own: &Records) -> [(Step, Vec<u64>); 2] {
        let has_own = |unit: u64, is_plain: bool| {
            let mut runs = self
                .trust
                .unit(unit)
                .into_iter()
                .flat_map(|it| it.entries)
                .filter_map(|it| own.runs.get(&it.run));
            runs.any(|run| {
                run.info.is_plain() == is_plain && run.info.is_on_cpu() && !run.info.is_check()
            })
        };
        let disputed = || self.disputed.iter().copied();
        [
            (
                Step::Confirm,
                disputed().filter(|&unit| has_own(unit, true) && !has_own(unit, false)).collect(),
            ),
            (
                Step::Witness,
                one_for_each_group(&self.trust, disputed().filter(|&unit| !has_own(unit, true))),
            ),
        ]
    }

    /// Random ones: as many as the shard owes, and one of each device's run that has had no check.
    fn units_to_check(&self, plan: &Plan) -> Vec<u64> {
        let mut recounts = self.trust.recounts(self.shard.clone());
        if recounts.owed == 0 && recounts.unchecked_runs.is_empty() {
            return Vec::new();
        }
        let unchecked =
            self.trust.counted(self.shard.clone()).filter(|it| self.trust.is_unchecked(it));
        let mut units = Vec::from_iter(unchecked.map(|it| it.unit));
        units.shuffle(&mut Pcg64::seed_from_u64(random_seed()));
        // A device leaves small units to the CPU, so those come last.
        units.sort_by_cached_key(|&unit| !plan.suits_devices(unit));
        let mut is_first_of_a_run = |&unit: &u64| {
            let entries = self.trust.unit(unit).map_or(&[][..], |counted| counted.entries);
            entries.iter().filter(|entry| recounts.unchecked_runs.remove(&entry.run)).count() > 0
        };
        let (mut chosen, rest): (Vec<u64>, Vec<u64>) =
            units.into_iter().partition(|unit| is_first_of_a_run(unit));
        chosen.extend(rest.into_iter().take((recounts.owed as usize).saturating_sub(chosen.len())));
        chosen.sort_unstable();
        chosen
    }
}
