//! How many threads to take when the caller names no number.

use nqueens::MAX_THREADS;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The command reads the same variables, in this order.
const VARIABLES: [&str; 2] = ["RAYON_NUM_THREADS", "SLURM_CPUS_PER_TASK"];

/// `None` leaves it to the library, which takes every usable CPU.
pub fn from_environment() -> PyResult<Option<usize>> {
    for name in VARIABLES {
        let value = std::env::var(name).unwrap_or_default();
        // To rayon, 0 means the default.
        if !["", "0"].contains(&value.trim()) {
            return match value.trim().parse() {
                Ok(threads @ 1..=MAX_THREADS) => Ok(Some(threads)),
                _ => Err(PyValueError::new_err(format!(
                    "{name} is '{value}', but the number of threads must be from 1 to {MAX_THREADS}"
                ))),
            };
        }
    }
    Ok(None)
}
