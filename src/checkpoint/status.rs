//! How far the count in some checkpoints has come.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::format::Entry;
use super::ledger::Counted;
use super::run_record::RunRecord;
use super::{Ledger, Shard};
use crate::method::{Method, Plan};
use crate::run::{Progress, Published, fair_sample};

/// How far the count in some [`Checkpoints`](super::Checkpoints) has come.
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
    /// Those whose only subtotals are from runs that an audit caught in an error.
    pub units_suspect: u64,
    /// The ids of those runs.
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
}

impl Status {
    pub(super) fn of<'a>(ledger: &Ledger, plan: impl FnOnce() -> Option<&'a Plan>) -> Self {
        let (job, shard) = (&ledger.header.job, ledger.header.shard);
        let ((standing, units), elapsed) = (ledger.progress(), ledger.elapsed());
        let suspect: BTreeSet<u64> = ledger.awaiting_recount().map(|entry| entry.unit).collect();
        let (units_done, planned) = (standing + suspect.len() as u64, planned_recounts(ledger));
        let units = planned.unwrap_or(units).max(units_done);
        let host = |entry: &Entry| ledger.runs[&entry.run].field::<String>("host");
        let spans_hosts = |unit: &Counted<'_>| {
            unit.0.iter().filter_map(host).collect::<BTreeSet<String>>().len() > 1
        };
        let counted = || ledger.counted(ledger.own_units());
        let runs = ledger.runs.values().filter(|run| run.field("shard") == Some(shard));
        let latest = runs.max_by_key(|run| run.last_seen());
        let units_skipped =
            latest.and_then(|run| run.field("skipped")).unwrap_or(0).min(units - units_done);
        Self {
            size: job.board.size(),
            is_open_board: job.board.is_open(),
            published: Published::for_board(&job.board),
            method: job.plan.method(),
            plan: job.plan.to_string(),
            shard: (shard != Shard::WHOLE).then_some(shard),
            units,
            units_done,
            units_confirmed: counted().filter(|unit| unit.is_confirmed()).count() as u64,
            units_confirmed_across_hosts: counted()
                .filter(|unit| unit.is_confirmed() && spans_hosts(unit))
                .count() as u64,
            units_suspect: suspect.len() as u64,
            suspect_runs: ledger.suspect_runs(),
            is_audit: planned.is_some(),
            units_disputed: counted().filter(|unit| unit.is_disputed()).count() as u64,
            units_skipped,
            elapsed,
            remaining: match standing {
                done if done + units_skipped == units => Some(Duration::ZERO),
                0 => None,
                done if planned.is_some() => Progress::at_even_pace(done, units, elapsed).remaining,
                _ => plan().and_then(|plan| remaining(ledger, plan, units_skipped)),
            },
        }
    }

    /// Whether every unit has a subtotal, and none is disputed or suspect.
    pub fn is_complete(&self) -> bool {
        self.units_done == self.units && self.units_disputed == 0 && self.units_suspect == 0
    }
}

/// Scales the time spent by the modelled cost of the units that are done and of the others.
fn remaining(ledger: &Ledger, plan: &Plan, skipped: u64) -> Option<Duration> {
    let done = plan.total_cost(ledger.counted(ledger.own_units()).map(Counted::unit));
    let missing: Vec<u64> = ledger.missing(ledger.own_units()).collect();
    let own_share = 1.0 - skipped as f64 / missing.len() as f64;
    let left = plan.total_cost(missing) * own_share;
    // A dropped run's time bought none of the units that are done.
    let runs = ledger.runs.values().filter(|run| !run.is_dropped);
    let spent: f64 = runs.map(|run| run.elapsed.as_secs_f64()).sum();
    let is_fair = done >= fair_sample(plan, ledger.own_units(), threads(ledger)).min(left);
    Duration::try_from_secs_f64(spent * left / done).ok().filter(|_| is_fair)
}

/// Those of all shards together, as each may have a unit in flight.
fn threads(ledger: &Ledger) -> usize {
    let runs = ledger.runs.values();
    let by_shard =
        runs.map(|run| (run.field::<String>("shard"), run.field("threads").unwrap_or(1)));
    BTreeMap::from_iter(by_shard).into_values().fold(0, usize::saturating_add)
}

/// How many units were chosen, if every run is of one shard of one audit.
fn planned_recounts(ledger: &Ledger) -> Option<u64> {
    let audit = |run: &RunRecord| Some((run.field::<u64>("seed")?, run.field::<Shard>("part")?));
    let last = ledger.runs.values().max_by_key(|run| run.last_seen())?;
    last.field("planned").filter(|_| ledger.runs.values().all(|run| audit(run) == audit(last)))
}
