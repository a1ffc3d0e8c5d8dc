//! Counts the solutions of the N-Queens problem, exactly and fast.
//!
//! ```
//! assert_eq!(nqueens::count(8)?, 92);
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! [`Counter`] chooses the method, the threads and the vector level, reports progress and
//! can be cancelled. The library prints nothing and has no global state.

#[doc(hidden)]
pub mod benchmarking;
mod board;
mod count;
mod error;
mod method;
mod run;
mod search;

pub use board::MAX_SIZE;
pub use count::{Count, Counter, count};
pub use error::Error;
pub use method::Method;
pub use run::{Confirmation, MAX_THREADS, Progress, Projection, Published};
pub use search::{CancelToken, SimdLevel};
