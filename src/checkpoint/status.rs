//! How far the count in some checkpoints has come.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::format::field;
use super::{Ledger, Shard};
use crate::{Method, Progress, Published};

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
    /// The wall time of all runs, added up.
    pub elapsed: Duration,
    /// How much more of such time the other units would take at that pace.
    pub remaining: Option<Duration>,
}

impl Status {
    pub(super) fn of(ledger: &Ledger) -> Self {
        let (job, shard) = (&ledger.header.job, ledger.header.shard);
        let ((units_done, units), elapsed) = (ledger.progress(), ledger.elapsed());
        let counted = || ledger.counted(ledger.own_units());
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
            elapsed,
            remaining: Progress::at_even_pace(units_done, units, elapsed).remaining,
        }
    }

    /// Whether every unit has a subtotal, and none is disputed.
    pub fn is_complete(&self) -> bool {
        self.units_done == self.units && self.units_disputed == 0
    }
}

/// Shards that would complete a count. It displays as `sbatch --array` takes it: `3,7-9`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissingShards {
    /// Each I, in ascending order.
    pub indices: Vec<u32>,
    /// K: the number of shards that most runs were cut to.
    pub count: u32,
}

impl MissingShards {
    /// `None` if no run was of a shard.
    pub(super) fn of(ledger: &Ledger) -> Option<Self> {
        let of_runs = ledger
            .runs
            .values()
            .filter_map(|run| field(run.details.as_deref()?, "shard")?.parse().ok());
        let mut votes: BTreeMap<u32, usize> = BTreeMap::new();
        for shard in of_runs.chain([ledger.header.shard]).filter(|&shard| shard != Shard::WHOLE) {
            *votes.entry(shard.count()).or_default() += 1;
        }
        let (count, _) = votes.into_iter().max_by_key(|&(_, votes)| votes)?;
        let shards = (1..=count).filter_map(|index| Shard::new(index, count).ok());
        let lacking = shards
            .filter(|shard| ledger.missing(shard.units(ledger.header.job.units)).next().is_some());
        Some(Self { indices: lacking.map(Shard::index).collect(), count })
    }
}

impl fmt::Display for MissingShards {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges =
            self.indices.chunk_by(|&one, &next| next.checked_sub(1) == Some(one)).map(|range| {
                match range {
                    [first, .., last] => format!("{first}-{last}"),
                    _ => range[0].to_string(),
                }
            });
        formatter.write_str(&ranges.collect::<Vec<String>>().join(","))
    }
}
