//! Everything that can go wrong.

mod file;

use std::path::PathBuf;

pub use self::file::FileProblem;
use crate::{Shard, SimdLevel};

/// Why a count could not be made. Each message names the cause and the remedy.
///
/// ```
/// assert!(matches!(nqueens::count(33), Err(nqueens::Error::BoardTooLarge { .. })));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than this operation takes.
    #[error("n = {size} is too large; use 0 to {limit}")]
    #[non_exhaustive]
    BoardTooLarge {
        /// The size asked for.
        size: usize,
        /// The largest size taken.
        limit: usize,
    },
    /// This CPU lacks the vector level.
    #[error("this CPU lacks {0}; the best level it has is {best}", best = SimdLevel::best())]
    SimdUnavailable(SimdLevel),
    /// The number of threads is 0, or above [`MAX_THREADS`](crate::MAX_THREADS).
    #[error("cannot run on {threads} threads; use 1 to {limit}")]
    #[non_exhaustive]
    ThreadCount {
        /// The number asked for.
        threads: usize,
        /// The most that are taken.
        limit: usize,
    },
    /// The system refused to start the threads.
    #[error("cannot start the threads ({0}); use fewer")]
    ThreadStart(String),
    /// The split has more rows than the board.
    #[error("cannot split on {split} rows, as the board has {size}; use 0 to {size}")]
    #[non_exhaustive]
    SplitTooDeep {
        /// The rows asked for.
        split: usize,
        /// The rows of the board.
        size: usize,
    },
    /// The split would give too many subtrees.
    #[error("splitting on {split} rows passes the limit of {limit} subtrees; split on fewer")]
    #[non_exhaustive]
    SplitTooFine {
        /// The rows asked for.
        split: usize,
        /// The most subtrees that any of those rows may have.
        limit: usize,
    },
    /// A split was asked of a method that has none.
    #[error("only the method rows splits on rows; drop the split or the method")]
    SplitNeedsRows,
    /// The [`CancelToken`](crate::CancelToken) was cancelled.
    #[error("the count was cancelled")]
    Cancelled,
    /// The time limit came first.
    #[error("the time limit came before the count was done")]
    #[non_exhaustive]
    TimeLimit {
        /// The units that this run finished.
        new_units: u64,
    },
    /// This release has no such plan.
    #[error("there is no plan '{plan}'; use checkerboard-1, or rows-1-splitD with D rows")]
    #[non_exhaustive]
    UnknownPlan {
        /// The id asked for.
        plan: String,
    },
    /// The plan has another method or split than was asked for.
    #[error("plan {plan} has another method or split; give the plan alone")]
    #[non_exhaustive]
    PlanConflict {
        /// The id asked for.
        plan: String,
    },
    /// There is no such shard.
    #[error("a shard is I/K, with 1 ≤ I ≤ K ≤ {}", Shard::MAX_COUNT)]
    BadShard,
    /// A shard was to be saved to an automatic checkpoint, which would not outlast it.
    #[error("a shard cannot use an automatic checkpoint; name a file")]
    ShardNeedsFile,
    /// A checkpoint cannot be used.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: FileProblem,
    },
    /// No file has got as far as its header.
    #[error("nothing is saved in these files yet, so every shard is missing")]
    NothingSaved,
    /// The checkpoints lack some units.
    #[error("{missing} of {units} units are missing")]
    #[non_exhaustive]
    Incomplete {
        /// The units that have no subtotal.
        missing: u64,
        /// The units of the whole count.
        units: u64,
    },
    /// Runs have saved different subtotals for the same units.
    #[error("runs disagree on {}; an audit recounts and corrects that", name_units(units))]
    #[non_exhaustive]
    Disputed {
        /// The units, in ascending order.
        units: Vec<u64>,
    },
    /// A unit that was to be audited has no subtotal.
    #[error("unit {unit} is not in these files; name one that is")]
    #[non_exhaustive]
    UnitNotSaved {
        /// The unit.
        unit: u64,
    },
}

fn name_units(units: &[u64]) -> String {
    const MOST_NAMED: usize = 20;
    let named: Vec<String> = units.iter().take(MOST_NAMED).map(u64::to_string).collect();
    match units.len() {
        1 => format!("unit {}", named[0]),
        ..=MOST_NAMED => format!("units {}", named.join(", ")),
        all => format!("units {} and {} more", named.join(", "), all - MOST_NAMED),
    }
}
