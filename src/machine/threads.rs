//! How many threads to take.

use super::cpu::{MAX_THREADS, usable_cpus};
use crate::error::Error;

/// The threads of all work that is given no number: `RAYON_NUM_THREADS`, else `SLURM_CPUS_PER_TASK`,
/// else one for each CPU that this process may use.
///
/// # Errors
///
/// If the variable that decides is not a number from 0 to [`MAX_THREADS`].
pub fn default_threads() -> Result<usize, Error> {
    for name in ["RAYON_NUM_THREADS", "SLURM_CPUS_PER_TASK"] {
        let value = std::env::var(name).unwrap_or_default();
        // To rayon, 0 means the default.
        if !["", "0"].contains(&value.trim()) {
            let threads = value.trim().parse().ok().filter(|&it| check_threads(it).is_ok());
            return threads.ok_or(Error::ThreadVariable { name, value, limit: MAX_THREADS });
        }
    }
    Ok(usable_cpus())
}

pub(crate) fn check_threads(threads: usize) -> Result<(), Error> {
    let error = Error::ThreadCount { threads, limit: MAX_THREADS };
    (1..=MAX_THREADS).contains(&threads).then_some(()).ok_or(error)
}
