//! The library's front door: a count, and the builder that sets one up.

mod audit_cost;
mod counter;
mod execute;
mod result;
mod units;
mod work;

pub use counter::Counter;
pub use result::{Count, PartialCount, Run};
pub use units::Units;

use crate::error::Error;

/// The number of ways to put `size` queens on a board of that size with none attacking
/// another, by the fastest method and on all CPUs.
///
/// ```
/// let counts: Result<Vec<u128>, _> = (0..=8).map(nqueens::count).collect();
/// assert_eq!(counts?, [1, 1, 0, 0, 2, 10, 4, 40, 92]);
/// # Ok::<(), nqueens::Error>(())
/// ```
///
/// # Errors
///
/// If `size` is above [`MAX_SIZE`](crate::MAX_SIZE), or no thread can be started.
pub fn count(size: usize) -> Result<u128, Error> {
    Ok(Counter::new(size).run()?.solutions)
}
