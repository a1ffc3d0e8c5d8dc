//! The Python module `nqueens`: a thin layer over the library's public API.

mod convert;
mod results;
mod watch;

use std::path::PathBuf;
use std::time::Duration;

use nqueens::{Counter, Error, Estimator, Picture, Verdict};
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use self::convert::{Squares, Whole, exception};
use self::results::{Drawing, Estimate, Solutions};
use self::watch::{Listener, watched};

/// Counts the solutions on an n × n board, for n up to 32.
///
/// `queens` and `blocked` are squares, as (row, column) from 0. With `unique`, solutions that
/// differ by a rotation or a reflection count once. `checkpoint` names a file to save to and to
/// resume from, which the command can resume too. `progress` is a callable that takes the share
/// done, or True for a tqdm bar. A count that contradicts a published one raises RuntimeError.
#[pyfunction]
#[pyo3(signature = (
    n, *, queens = Squares::default(), blocked = Squares::default(), unique = false, threads = None,
    method = "auto", checkpoint = None, progress = None,
))]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
fn count(
    py: Python<'_>,
    n: Whole,
    queens: Squares,
    blocked: Squares,
    unique: bool,
    threads: Option<Whole>,
    method: &str,
    checkpoint: Option<PathBuf>,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<u128> {
    let (board, method) = (convert::board(n, queens, blocked)?, convert::method(method)?);
    if unique && !board.is_symmetric() {
        return Err(exception(Error::NoSymmetry));
    }
    let counter =
        || threads.map(Whole::size).into_iter().fold(Counter::for_board(&board), Counter::threads);
    let count = watched(py, &Listener::new(progress)?, |watch| {
        let counter = checkpoint.into_iter().fold(counter(), Counter::checkpoint).method(method);
        let counter =
            counter.cancel_token(watch.token.clone()).on_notice(|notice| watch.notice(notice));
        counter.on_progress(|progress| watch.progress(progress)).run()
    })?;
    let verdict = Verdict::of(count.solutions, count.published);
    if verdict.is_mismatch() {
        return Err(PyRuntimeError::new_err(format!(
            "the count {} is a {verdict}",
            count.solutions
        )));
    } else if !unique {
        return Ok(count.solutions);
    }
    let turns = watched(py, &Listener::Nobody, |watch| {
        counter()
            .cancel_token(watch.token.clone())
            .on_progress(|progress| watch.progress(progress))
            .run_symmetric()
    })?;
    let classes = turns.unique(count.solutions).filter(|_| turns.matches_published());
    classes.ok_or_else(|| {
        PyRuntimeError::new_err(format!(
            "the count {} does not fit its symmetric solutions",
            count.solutions
        ))
    })
}

/// A lazy iterator of the solutions, in lexicographic order, for n up to 32.
///
/// Each is a tuple with the queen's column in each row, from 0. With `unique`, it gives only the
/// least of each class under rotation and reflection.
#[pyfunction]
#[pyo3(signature = (n, *, queens = Squares::default(), blocked = Squares::default(), unique = false))]
fn solutions(n: Whole, queens: Squares, blocked: Squares, unique: bool) -> PyResult<Solutions> {
    let board = convert::board(n, queens, blocked)?;
    Ok(Solutions(if unique {
        nqueens::list_unique(&board).map_err(exception)?
    } else {
        nqueens::list(&board)
    }))
}

/// One solution, or None. An open board may have n up to 10,000,000, and any other up to 32.
#[pyfunction]
#[pyo3(signature = (n, *, queens = Squares::default(), blocked = Squares::default()))]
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

/// Whether queens in these columns, one in each row and counted from 0, are on the board and at peace.
#[pyfunction]
fn is_solution(placement: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(convert::placement(placement)?.is_ok_and(|placement| placement.is_solution()))
}

/// Estimates the count by random sampling. An open board may have n up to 1,000, and any other up to 32.
///
/// Give `samples` or `seconds`; the default takes a few seconds. The same `seed` and `samples`
/// give the same answer.
#[pyfunction]
#[pyo3(signature = (
    n, *, queens = Squares::default(), blocked = Squares::default(), samples = None, seconds = None, seed = None,
))]
fn estimate(
    py: Python<'_>,
    n: Whole,
    queens: Squares,
    blocked: Squares,
    samples: Option<Whole>,
    seconds: Option<f64>,
    seed: Option<Whole>,
) -> PyResult<Estimate> {
    let board = convert::constrained(n, queens, blocked)?;
    let (samples, time) =
        (samples.map(|Whole(samples)| samples), seconds.map(Duration::try_from_secs_f64));
    if samples == Some(0)
        || samples.is_some() && time.is_some()
        || matches!(time, Some(Err(_) | Ok(Duration::ZERO)))
    {
        return Err(PyValueError::new_err("give samples or seconds, above zero, but not both"));
    }
    let estimate = watched(py, &Listener::Nobody, |watch| {
        let mut estimator =
            board.as_ref().map_or_else(|| Estimator::new(n.size()), Estimator::for_board);
        estimator = samples.into_iter().fold(estimator, Estimator::samples);
        estimator = time.into_iter().flatten().fold(estimator, Estimator::time);
        estimator = seed.into_iter().map(|Whole(seed)| seed).fold(estimator, Estimator::seed);
        estimator
            .cancel_token(watch.token.clone())
            .on_progress(|progress| watch.progress(progress))
            .run()
    })?;
    if estimate.hits > 0 && !estimate.reliable {
        let message =
            c"a few samples carry most of the weight, so the interval cannot be trusted; draw more";
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), message, 1)?;
    }
    Ok(Estimate {
        log10: estimate.log10,
        log10_low: estimate.log10_low,
        log10_high: estimate.log10_high,
    })
}

/// A picture of queens in these columns, one in each row and counted from 0, for a notebook to show.
#[pyfunction]
fn draw(placement: &Bound<'_, PyAny>) -> PyResult<Drawing> {
    Picture::new(convert::placement(placement)??).map(Drawing).map_err(exception)
}

/// Counts the solutions of the N-Queens problem. Rows and columns count from 0.
#[pymodule(name = "nqueens")]
mod module {
    #[pymodule_export]
    use super::{Drawing, Estimate, count, draw, estimate, find, is_solution, solutions};
}
