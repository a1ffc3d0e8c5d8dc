//! What a finished count reports.

use std::path::PathBuf;
use std::time::Duration;

use crate::board::Published;
use crate::checkpoint::Shard;
use crate::method::{Method, Plan};
use crate::search::SimdLevel;

/// A finished count.
///
/// ```
/// let count = nqueens::Counter::new(10).threads(2).run()?;
/// assert_eq!((count.solutions, count.run.threads), (724, 2));
/// assert_eq!(nqueens::Verdict::of(count.solutions, count.published).name(), "match");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of solutions.
    pub solutions: u128,
    /// The published count for this board, if there is one.
    pub published: Option<Published>,
    /// How it was counted.
    pub run: Run,
}

/// A finished shard. [`Checkpoints`](crate::Checkpoints) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartialCount {
    /// The sum of the shard's units.
    pub partial_sum: u128,
    /// The shard.
    pub shard: Shard,
    /// How it was counted.
    pub run: Run,
}

/// How a [`Count`] or a [`PartialCount`] was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The board's size, n.
    pub size: usize,
    /// The method that ran: never [`Method::Auto`].
    pub method: Method,
    /// The id of the plan, which fixes how the count is cut into units.
    pub plan: String,
    /// The number of units in the count, or in the shard.
    pub units: u64,
    /// The vector level that ran.
    pub simd: SimdLevel,
    /// The number of threads that ran.
    pub threads: usize,
    /// The wall time of this run, less any time that it was suspended.
    pub elapsed: Duration,
    /// The wall time of this run and of those that it resumed.
    pub total_elapsed: Duration,
    /// Whether it went on from a checkpoint.
    pub resumed: bool,
    /// The units that were left to [other files](crate::Counter::skip_done).
    pub units_skipped: u64,
    /// The file or the folder that held every unit of the run when it ended.
    pub checkpoint: Option<PathBuf>,
    /// The names of the devices that counted. If there are any, the CPU's threads checked them.
    pub devices: Vec<String>,
    /// The units of devices, from this run or earlier ones, that the CPU has counted again.
    pub units_checked: u64,
}

impl Run {
    /// One that has counted nothing yet.
    pub(super) fn of(plan: &Plan, simd: SimdLevel) -> Self {
        Self {
            size: plan.board().size(),
            method: plan.id().method(),
            plan: plan.id().to_string(),
            units: 0,
            simd,
            threads: 0,
            elapsed: Duration::ZERO,
            total_elapsed: Duration::ZERO,
            resumed: false,
            units_skipped: 0,
            checkpoint: None,
            devices: Vec::new(),
            units_checked: 0,
        }
    }
}
