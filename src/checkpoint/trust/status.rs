//! How far the count in some checkpoints has come.

use std::collections::HashMap;
use std::time::Duration;

use super::independence::are_on_other_hosts;
use super::{Counted, Standing, Trust};
use crate::board::Published;
use crate::checkpoint::record::{RunRecord, Shard};
use crate::method::{Method, Plan};

/// How far the count in some [`Checkpoints`](crate::Checkpoints) has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The board's size, n.
    pub size: usize,
    /// Whether no square is blocked.
    pub is_open_board: bool,
    /// The published count for this board, if there is one.
    pub published: Option<Published>,
    /// The plan's method.
    pub method: Method,
    /// The plan's id.
    pub plan: String,
    /// The shard that all the files are of, if there is one. The units below are then its own.
    pub shard: Option<Shard>,
    /// The units to count.
    pub units: u64,
    /// Those that have a subtotal.
    pub units_done: u64,
    /// Those on which two distinct runs agree.
    pub units_confirmed: u64,
    /// Those on which runs on two named hosts agree. Only this speaks against faulty hardware.
    pub units_confirmed_across_hosts: u64,
    /// Those that must be counted again, because their run or its device was caught in an error, or
    /// because another has differed from their only run.
    pub units_suspect: u64,
    /// The ids of the caught runs that have such units.
    pub suspect_runs: Vec<String>,
    /// Whether the files hold one audit's recounts alone. The units are then those that it chose.
    pub is_audit: bool,
    /// Those on which runs disagree.
    pub units_disputed: u64,
    /// Those that lack a subtotal here because a run left them to other files.
    pub units_skipped: u64,
    /// The wall time of all runs, added up, less any time that they were suspended.
    pub elapsed: Duration,
    /// How much more of such time the other units would take at that pace, once enough are done to tell.
    pub remaining: Option<Duration>,
    /// The suspect units that rest on one run, from which a dropped run or a damaged line differs.
    /// A count or an audit settles them.
    pub units_to_audit: Vec<u64>,
    /// The units of devices that a check or an audit on the CPU has confirmed.
    pub units_checked: u64,
    /// How many more of those a total needs.
    pub units_to_check: u64,
    /// The ids of the devices' runs of which the CPU has confirmed no unit.
    pub unchecked_runs: Vec<String>,
}

impl Status {
    /// Whether every unit has a subtotal, and none is disputed or suspect or still to be checked.
    pub fn is_complete(&self) -> bool {
        self.units_done == self.units
            && self.units_disputed + self.units_suspect + self.units_to_check == 0
    }
}

impl Trust {
    pub(crate) fn status<'a>(&self, plan: impl FnOnce() -> Option<&'a Plan>) -> Status {
        let (records, own, planned) =
            (&self.records, self.records.own_units(), self.planned_recounts());
        let (subject, shard, elapsed) =
            (&records.header.subject, records.header.shard, records.elapsed());
        // An audit's file also has fast recounts beside its sample.
        let is_done = |it: &Counted<'_>| {
            planned.is_none() || it.entries.iter().any(|it| self.info(it.run).is_recount())
        };
        let (units_done, recounts) =
            (self.all_counted().filter(is_done).count() as u64, self.recounts(own.clone()));
        let units = planned.unwrap_or(own.end - own.start).max(units_done);
        let [units_suspect, units_disputed] = [Standing::Suspect, Standing::Disputed]
            .map(|standing| self.units_that_are(standing).count() as u64);
        let [units_confirmed, units_confirmed_across_hosts] = self.confirmed();
        let runs = records.runs.values().filter(|run| run.info.shard == Some(shard));
        let latest = runs.max_by_key(|run| run.last_seen());
        let units_skipped =
            latest.and_then(|run| run.info.skipped).unwrap_or(0).min(units - units_done);
        Status {
            size: subject.board.size(),
            is_open_board: subject.board.is_open(),
            published: Published::for_board(&subject.board),
            method: subject.plan.method(),
            plan: subject.plan.to_string(),
            shard: (shard != Shard::WHOLE).then_some(shard),
            units,
            units_done,
            units_confirmed,
            units_confirmed_across_hosts,
            units_suspect,
            suspect_runs: self.suspect_runs(),
            is_audit: planned.is_some(),
            units_disputed,
            units_skipped,
            elapsed,
            units_to_audit: self.units_to_audit(),
            units_checked: recounts.checked,
            units_to_check: recounts.missing,
            unchecked_runs: recounts.unchecked_runs.iter().map(ToString::to_string).collect(),
            remaining: match units_done.saturating_sub(units_suspect) {
                done if done + units_skipped == units => Some(Duration::ZERO),
                0 => None,
                done if planned.is_some() => Duration::try_from_secs_f64(
                    elapsed.as_secs_f64() * units.saturating_sub(done) as f64 / done as f64,
                )
                .ok(),
                _ => plan().and_then(|plan| self.remaining(plan, units_skipped)),
            },
        }
    }

    /// The units on which two entries agree, and those on which they do from two named hosts.
    fn confirmed(&self) -> [u64; 2] {
        let confirmed = || self.all_counted().filter(|it| it.agreeing().count() > 1);
        let spans_hosts = |unit: &Counted<'_>| {
            let infos = || unit.agreeing().map(|entry| self.info(entry.run));
            infos().any(|one| infos().any(|other| are_on_other_hosts(one, other)))
        };
        [confirmed().count() as u64, confirmed().filter(spans_hosts).count() as u64]
    }

    /// Scales the time spent by the modelled cost of the units that are done and of the others.
    fn remaining(&self, plan: &Plan, skipped: u64) -> Option<Duration> {
        let own = self.records.own_units();
        let done = plan.total_cost(self.all_counted().map(|it| it.unit));
        let missing: Vec<u64> = self.missing(own.clone()).collect();
        let own_share = 1.0 - skipped as f64 / missing.len() as f64;
        let left = plan.total_cost(missing) * own_share;
        // A dropped run's time bought none of the units that are done.
        let runs = || self.records.runs.values().filter(|run| !run.is_dropped);
        let spent =
            self.records.elapsed_of(|run| !run.is_dropped && !run.info.is_check()).as_secs_f64();
        // Each thread of each shard may have a unit in flight.
        let by_shard = HashMap::<_, _>::from_iter(
            runs()
                .filter(|run| !run.info.is_check())
                .map(|run| (run.info.shard, run.info.threads.unwrap_or(1))),
        );
        let threads = by_shard.into_values().fold(0, u32::saturating_add) as usize;
        let is_fair =
            done >= plan.fair_sample(own, threads, |unit| plan.rest_of_walk(unit)).min(left);
        Duration::try_from_secs_f64(spent * left / done).ok().filter(|_| is_fair)
    }

    /// How many units were chosen, if every run is of one shard of one audit, or was caught by it.
    fn planned_recounts(&self) -> Option<u64> {
        let audit = |run: &RunRecord| run.info.audit().map(|audit| (audit.key, audit.part));
        let runs = || self.records.runs.values().filter(|run| run.last_seen().is_some());
        let last = runs().max_by_key(|run| run.last_seen())?;
        Some(last.info.audit()?.planned).filter(|_| runs().all(|run| audit(run) == audit(last)))
    }
}
