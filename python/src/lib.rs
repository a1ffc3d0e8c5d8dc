//! The Python module `nqueens._native`: a thin layer over the library's public API.
//! `nqueens/__init__.py` gives its functions their defaults and their documentation.

mod convert;
mod job;
mod results;
mod solutions;

use std::path::PathBuf;
use std::time::Duration;

use nqueens::{Counter, Error, Estimator, Verdict};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use self::convert::{Gpu, Squares, Whole, exception};
use self::job::{Answer, Job};
use self::results::{Drawing, Estimate};
use self::solutions::Solutions;

#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
fn count(
    n: Whole,
    queens: Squares,
    blocked: Squares,
    unique: bool,
    threads: Option<Whole>,
    method: &str,
    checkpoint: Option<PathBuf>,
    gpu: Gpu,
) -> PyResult<Job> {
    let (board, method) = (convert::board(n, queens, blocked)?, convert::method(method)?);
    if unique && !board.is_symmetric() {
        return Err(exception(Error::NoSymmetry));
    }
    Job::new(move |reporter| {
        let new_counter = || {
            let counter = Counter::for_board(&board).cancel_token(reporter.token.clone());
            threads.map(Whole::size).into_iter().fold(counter, Counter::threads)
        };
        let counter = checkpoint.into_iter().fold(new_counter(), Counter::checkpoint);
        let counter = gpu.0.into_iter().fold(counter, Counter::devices).method(method);
        let count = counter
            .on_notice(|notice| reporter.notice(notice))
            .on_progress(|progress| reporter.progress(progress))
            .run()
            .map_err(exception)?;
        let (total, verdict) = (count.solutions, Verdict::of(count.solutions, count.published));
        if verdict.is_mismatch() {
            return Err(PyRuntimeError::new_err(format!("the count {total} is a {verdict}")));
        }
        if unique { count_classes(new_counter(), total) } else { Ok(total) }.map(Answer::Count)
    })
}

fn count_classes(counter: Counter<'_>, total: u128) -> PyResult<u128> {
    let turns = counter.run_symmetric().map_err(exception)?;
    turns.unique(total).filter(|_| turns.matches_published()).ok_or_else(|| {
        PyRuntimeError::new_err(format!("the count {total} does not fit its symmetric solutions"))
    })
}

#[pyfunction(name = "solutions")]
fn list(n: Whole, queens: Squares, blocked: Squares, unique: bool) -> PyResult<Solutions> {
    let board = convert::board(n, queens, blocked)?;
    Ok(Solutions::new(if unique {
        nqueens::list_unique(&board).map_err(exception)?
    } else {
        nqueens::list(&board)
    }))
}

#[pyfunction]
fn find(
    py: Python<'_>,
    n: Whole,
    queens: Squares,
    blocked: Squares,
) -> PyResult<Option<Bound<'_, PyTuple>>> {
    let board = convert::constrained(n, queens, blocked)?;
    let found = py.detach(|| {
        board.map_or_else(|| nqueens::find(n.size()), |board| Ok(nqueens::find_on(&board)))
    });
    found.map_err(exception)?.map(|solution| convert::tuple(py, &solution)).transpose()
}

#[pyfunction]
fn is_solution(placement: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(convert::placement(placement)?.is_ok_and(|placement| placement.is_solution()))
}

#[pyfunction]
fn estimate(
    n: Whole,
    queens: Squares,
    blocked: Squares,
    samples: Option<Whole>,
    seconds: Option<f64>,
    seed: Option<Whole>,
    threads: Option<Whole>,
) -> PyResult<Job> {
    let board = convert::constrained(n, queens, blocked)?;
    let (samples, time) =
        (samples.map(|Whole(samples)| samples), seconds.map(Duration::try_from_secs_f64));
    if samples == Some(0)
        || samples.is_some() && time.is_some()
        || matches!(time, Some(Err(_) | Ok(Duration::ZERO)))
    {
        return Err(PyValueError::new_err("give samples or seconds, above zero, but not both"));
    }
    Job::new(move |reporter| {
        let mut estimator =
            board.as_ref().map_or_else(|| Estimator::new(n.size()), Estimator::for_board);
        estimator = samples.into_iter().fold(estimator, Estimator::samples);
        estimator = time.into_iter().flatten().fold(estimator, Estimator::time);
        estimator = seed.into_iter().map(|Whole(seed)| seed).fold(estimator, Estimator::seed);
        estimator = threads.map(Whole::size).into_iter().fold(estimator, Estimator::threads);
        let found = estimator.cancel_token(reporter.token.clone()).run().map_err(exception)?;
        if found.hits > 0 && !found.reliable {
            let message = "a few samples carry most of the weight, so the interval cannot be trusted; draw more";
            reporter.warn(message.to_owned());
        }
        Ok(Answer::Estimate(Estimate::new(found.log10, found.log10_low, found.log10_high)))
    })
}

#[pymodule(name = "_native", gil_used = false)]
mod module {
    #[pymodule_export]
    use super::{Drawing, Estimate, Job, count, estimate, find, is_solution, list};

    #[pymodule_export]
    const MAX_PLACEMENT_SIZE: usize = nqueens::MAX_PLACEMENT_SIZE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
