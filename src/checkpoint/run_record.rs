//! What the records say of one run.

use std::str::FromStr;
use std::time::Duration;

use super::format::{PLAIN, Record, RunId, field};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct RunRecord {
    /// `None` if the run's own record was damaged.
    pub(super) details: Option<String>,
    pub(super) elapsed: Duration,
    /// The Unix time of its start, moved on by any time that it was suspended.
    pub(super) epoch: u64,
    pub(super) has_ended: bool,
    pub(super) is_dropped: bool,
}

impl RunRecord {
    pub(super) fn field<T: FromStr>(&self, key: &str) -> Option<T> {
        field(self.details.as_deref()?, key)?.parse().ok()
    }

    pub(super) fn is_audit(&self) -> bool {
        self.field::<String>("simd").is_some_and(|search| search == PLAIN)
    }

    /// The Unix time of its last record.
    pub(super) fn last_seen(&self) -> Option<u64> {
        (self.epoch > 0).then(|| self.epoch.saturating_add(self.elapsed.as_secs()))
    }

    pub(super) fn records(&self, run: RunId) -> impl Iterator<Item = Record> + use<> {
        let was_suspended = self.field("started").is_some_and(|started: u64| started < self.epoch);
        let seen = Record::Seen(run, self.elapsed, self.last_seen().unwrap_or(0));
        let records = [
            self.details.clone().map(|details| Record::Run { run, details }),
            (was_suspended || !self.has_ended).then_some(seen),
            self.has_ended.then_some(Record::Stop(run, self.elapsed)),
            self.is_dropped.then_some(Record::Drop(run)),
        ];
        records.into_iter().flatten()
    }
}
