//! Everything that can go wrong.

use crate::SimdLevel;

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
}
