//! What a finished count reports.

use std::time::Duration;

use crate::{Method, Published, SimdLevel};

/// A finished count, and how it was made.
///
/// ```
/// let count = nqueens::Counter::new(10).threads(2).run()?;
/// assert_eq!((count.solutions, count.threads), (724, 2));
/// assert_eq!(count.matches_published(), Some(true));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The board's size, n.
    pub size: usize,
    /// The number of solutions.
    pub solutions: u128,
    /// The published count for this board, if there is one.
    pub published: Option<Published>,
    /// The method that ran: never [`Method::Auto`].
    pub method: Method,
    /// The id of the plan, which fixes how the count is cut into units.
    pub plan: String,
    /// The number of those units.
    pub units: u64,
    /// The vector level that ran.
    pub simd: SimdLevel,
    /// The number of threads that ran.
    pub threads: usize,
    /// The wall time of this run.
    pub elapsed: Duration,
}

impl Count {
    /// Whether the count equals the published one, if there is one.
    pub fn matches_published(&self) -> Option<bool> {
        self.published.map(|published| published.solutions == self.solutions)
    }
}
