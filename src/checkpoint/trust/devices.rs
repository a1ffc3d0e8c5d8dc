//! A device that is caught in one run is trusted in none, since every resume makes a new run of the same card.

use std::collections::BTreeSet;

use super::Trust;
use crate::checkpoint::record::{Entry, RunId, RunInfo};

impl Trust {
    /// Adds the other runs of each caught device to the caught runs.
    pub(super) fn catch_devices(&mut self) {
        let runs = &self.records.runs;
        let faulty = runs.iter().filter(|(_, run)| run.is_faulty).map(|(&id, _)| id);
        let contradicted =
            self.dropped.iter().filter(|entry| self.is_contradicted(entry)).map(|entry| entry.run);
        let culprits =
            BTreeSet::from_iter(self.caught.iter().copied().chain(faulty).chain(contradicted));
        // A run that has lost its line could have been on any device.
        let is_unknown = |run: &RunId| runs[run].has_lost_its_line() && !runs[run].is_dropped;
        self.caught_devices = culprits
            .into_iter()
            .filter(|run| runs[run].info.is_on_device() || is_unknown(run))
            .collect();
        let may_share = |run: &RunId| {
            self.caught_devices.iter().any(|it| it == run || runs[it].info.is_on_device())
        };
        let is_caught =
            |run: &RunId| self.distrusts(&runs[run].info) || is_unknown(run) && may_share(run);
        let caught = Vec::from_iter(runs.keys().copied().filter(is_caught));
        self.caught.extend(caught);
    }

    /// Whether a dropped entry has lost to another. To drop a run must not clear its device.
    fn is_contradicted(&self, dropped: &Entry) -> bool {
        let is_upheld = self.entries(dropped.unit..dropped.unit + 1).iter().any(|other| {
            other.subtotal == dropped.subtotal
                && self.info(other.run).is_on_cpu()
                && self.trusts(other.run)
        });
        let is_void = || {
            self.records
                .voids
                .range((*dropped, RunId::LEAST)..)
                .next()
                .is_some_and(|it| it.0 == *dropped)
        };
        !is_upheld
            && (self.rivals(dropped).any(|other| !self.caught.contains(&other.run)) || is_void())
    }

    /// Whether a run that says this of itself is on a device that was caught.
    pub(crate) fn distrusts(&self, info: &RunInfo) -> bool {
        let mut culprits = self.caught_devices.iter().map(|&run| self.info(run));
        info.is_on_device()
            && culprits.any(|culprit| !culprit.is_on_device() || culprit.shares_device(info))
    }
}
