//! The iterator of solutions, which finds them in batches while other threads want the GIL.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use nqueens::Placement;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyTuple;

use crate::convert;

/// A longer batch waits for the GIL less often, but finds more that may never be taken.
const LONGEST_BATCH: Duration = Duration::from_millis(20);

/// A board's solutions, found as they are taken.
#[pyclass(module = "nqueens", frozen)]
pub struct Solutions(Mutex<Search>);

struct Search {
    rest: nqueens::Solutions,
    found: VecDeque<Placement>,
    last_wait_for_gil: Duration,
}

impl Search {
    /// Finds one solution, and goes on for as long as the GIL last took to come back. With no busy
    /// thread that is no time at all, so nothing is searched for before it is wanted.
    fn find_batch(&mut self, py: Python<'_>) {
        let time = self.last_wait_for_gil.min(LONGEST_BATCH);
        let end = py.detach(|| {
            let start = Instant::now();
            for solution in &mut self.rest {
                self.found.push_back(solution);
                if start.elapsed() >= time {
                    break;
                }
            }
            Instant::now()
        });
        self.last_wait_for_gil = end.elapsed();
    }
}

impl Solutions {
    pub fn new(rest: nqueens::Solutions) -> Self {
        Self(Mutex::new(Search { rest, found: VecDeque::new(), last_wait_for_gil: Duration::ZERO }))
    }

    fn take(&self, py: Python<'_>) -> Option<Placement> {
        let mut search = self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        if search.found.is_empty() {
            search.find_batch(py);
        }
        search.found.pop_front()
    }
}

#[pymethods]
impl Solutions {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        // `list` and `sum` would never look for Ctrl-C themselves.
        py.check_signals()?;
        self.take(py).map(|solution| convert::tuple(py, &solution)).transpose()
    }
}
