//! How much of the devices' work the CPU has counted again.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Counted, Trust};
use crate::board::Published;
use crate::checkpoint::record::{RunId, RunInfo};

/// The recounts that a total from devices needs, if no published value checks it. If all agree, then
/// with 95% confidence under 1% of the units are wrong.
const RECOUNTS: u64 = 300;

/// Of some units that stand.
#[derive(Debug, Default)]
pub(crate) struct Recounts {
    /// Those that devices gave, and that a check or an audit on the CPU has confirmed.
    pub(crate) checked: u64,
    /// How many more must be, before there is a total. It goes by the devices' part of the whole
    /// count, so any shards that have made those that they `owe` add up to enough.
    pub(crate) missing: u64,
    /// How many more a count of these units makes.
    pub(crate) owed: u64,
    /// The devices' runs of which the CPU has confirmed no unit.
    pub(crate) unchecked_runs: BTreeSet<RunId>,
}

impl Trust {
    pub(crate) fn recounts(&self, units: Range<u64>) -> Recounts {
        let (mut recounts, subject) = (Recounts::default(), &self.records.header.subject);
        if !self.has_new_devices && !self.records.runs.values().any(|run| run.info.is_on_device()) {
            return recounts;
        }
        let (mut from_devices, mut under_the_rule, mut checked_runs) = (0, 0, BTreeSet::new());
        for counted in self.counted(units.clone()) {
            let has = |is_wanted: &dyn Fn(&RunInfo) -> bool| {
                self.witnesses(&counted).any(|(_, info)| is_wanted(info))
            };
            let devices = self
                .witnesses(&counted)
                .filter(|(_, info)| self.may_be_a_device(info) && info.is_count());
            let is_confirmed = has(&RunInfo::is_on_cpu);
            if is_confirmed { &mut checked_runs } else { &mut recounts.unchecked_runs }
                .extend(devices.map(|it| it.0));
            if has(&|info| self.may_be_a_device(info))
                && !has(&|info| info.is_on_cpu() && info.is_count())
            {
                from_devices += 1;
                recounts.checked += u64::from(is_confirmed);
                under_the_rule += u64::from(has(&|it| {
                    it.search.is_none() || it.is_on_device() && it.is_count() && it.owes_recounts()
                }));
            }
        }
        recounts.unchecked_runs.retain(|run| !checked_runs.contains(run));
        if Published::for_board(&subject.board).is_none() {
            let lacking = |share_of: u64, at_most: u64| {
                (RECOUNTS * share_of)
                    .div_ceil(subject.units.max(1))
                    .min(at_most)
                    .saturating_sub(recounts.checked)
            };
            (recounts.missing, recounts.owed) = (
                lacking(under_the_rule, under_the_rule),
                lacking(units.end - units.start, from_devices),
            );
        }
        recounts
    }

    /// Beside devices, a run that has lost its line may have been on one.
    fn may_be_a_device(&self, info: &RunInfo) -> bool {
        info.is_on_device() || info.search.is_none() && self.has_new_devices
    }

    /// Whether a unit stands on the word of devices alone.
    pub(crate) fn is_unchecked(&self, counted: &Counted<'_>) -> bool {
        let infos = || self.witnesses(counted).map(|(_, info)| info);
        infos().any(|info| self.may_be_a_device(info)) && !infos().any(RunInfo::is_on_cpu)
    }

    /// The trusted runs that a unit stands on.
    pub(crate) fn witnesses<'a>(
        &'a self,
        counted: &'a Counted<'_>,
    ) -> impl Iterator<Item = (RunId, &'a RunInfo)> {
        counted
            .agreeing()
            .filter(|entry| self.trusts(entry.run))
            .map(|entry| (entry.run, self.info(entry.run)))
    }
}
