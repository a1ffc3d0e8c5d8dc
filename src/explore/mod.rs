//! Looking at solutions instead of counting them: listing, finding one, and estimating.

mod estimate;
mod find;
mod list;

pub use estimate::{Estimate, Estimator, MAX_ESTIMATE_SIZE, Sampling};
pub use find::{find, find_on};
pub use list::{Solutions, list, list_unique};
