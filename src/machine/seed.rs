//! Fresh random numbers, for seeds and ids.

use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

/// 48 random bits: few enough to survive as a number in JSON.
pub(crate) fn random_seed() -> u64 {
    RandomState::new().hash_one(SystemTime::now()) >> 16
}
