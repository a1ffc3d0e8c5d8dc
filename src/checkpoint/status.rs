//! How far the count in some checkpoints has come.

use std::time::Duration;

use super::ledger::Counted;
use super::{Ledger, Shard};
use crate::method::{Method, Plan};
use crate::run::Published;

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
    /// Those on which runs disagree.
    pub units_disputed: u64,
    /// Those that lack a subtotal here because a run left them to other files.
    pub units_skipped: u64,
    /// The wall time of all runs, added up, less any time that they were suspended.
    pub elapsed: Duration,
    /// How much more of such time the other units would take at that pace.
    pub remaining: Option<Duration>,
}

impl Status {
    pub(super) fn of<'a>(ledger: &Ledger, plan: impl FnOnce() -> Option<&'a Plan>) -> Self {
        let (job, shard) = (&ledger.header.job, ledger.header.shard);
        let ((units_done, units), elapsed) = (ledger.progress(), ledger.elapsed());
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
            units_disputed: counted().filter(|unit| unit.is_disputed()).count() as u64,
            units_skipped,
            elapsed,
            remaining: match units_done {
                done if done + units_skipped == units => Some(Duration::ZERO),
                0 => None,
                _ => plan().and_then(|plan| remaining(ledger, plan, units_skipped)),
            },
        }
    }

    /// Whether every unit has a subtotal, and none is disputed.
    pub fn is_complete(&self) -> bool {
        self.units_done == self.units && self.units_disputed == 0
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
    Duration::try_from_secs_f64(spent * left / done).ok()
}
