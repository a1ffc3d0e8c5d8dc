//! Python's values and exceptions, to and from the library's. Python counts lines from 0.

use nqueens::{Board, Devices, Error, FileProblem, MAX_PLACEMENT_SIZE, Method, Placement, Square};
use pyo3::exceptions::{
    PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PySystemExit, PyValueError,
};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// The library's message, in the exception that Python's users expect.
pub fn exception(error: Error) -> PyErr {
    let message = error.advice().map_or(error.to_string(), |advice| format!("{error}; {advice}"));
    match error {
        Error::Checkpoint {
            problem: FileProblem::Io(cause) | FileProblem::Unwritable(cause),
            ..
        } => std::io::Error::new(cause.kind(), message).into(),
        Error::Checkpoint { .. }
        | Error::ThreadStart(_)
        | Error::NoDevice { .. }
        | Error::Device { .. } => PyOSError::new_err(message),
        Error::NotEnoughMemory { .. } => PyMemoryError::new_err(message),
        Error::Disputed { .. }
        | Error::Suspect { .. }
        | Error::Unchecked { .. }
        | Error::SelfTest { .. }
        | Error::DeviceNoise { .. }
        | Error::DeviceCaught { .. }
        | Error::DeviceDiffers { .. } => PyRuntimeError::new_err(message),
        // A caller that stops a job has an exception of its own, so this is Python's exit. It ends a
        // thread without a traceback.
        Error::Cancelled => PySystemExit::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// An integer that is not negative. Any other is a `ValueError`, where PyO3 would say that it overflows.
#[derive(Clone, Copy)]
pub struct Whole(pub u64);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.extract() {
            Err(error) if PyErr::is_instance_of::<PyOverflowError>(&error, value.py()) => {
                Err(PyValueError::new_err(format!("{} is negative, or far too large", *value)))
            }
            number => number.map(Self),
        }
    }
}

impl Whole {
    pub fn size(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }
}

/// True is the strongest GPU, False is no device, and anything else lists devices' numbers.
pub struct Gpu(pub Option<Devices>);

impl FromPyObject<'_, '_> for Gpu {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(is_wanted) = value.extract::<bool>() {
            return Ok(Self(is_wanted.then(Devices::strongest_gpu)));
        }
        let numbers: Vec<Whole> = value.extract()?;
        Ok(Self(Some(Devices::numbered(numbers.into_iter().map(Whole::size)))))
    }
}

/// Pairs of a row and a column.
pub struct Squares(Vec<[u64; 2]>);

impl FromPyObject<'_, '_> for Squares {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let square = |pair: PyResult<Bound<'_, PyAny>>| {
            let lines = pair?.try_iter()?.map(|line| line?.extract().map(|Whole(line)| line));
            let lines = lines.collect::<PyResult<Vec<u64>>>()?;
            lines.try_into().map_err(|_| PyValueError::new_err("a square is (row, column)"))
        };
        value.try_iter()?.map(square).collect::<PyResult<_>>().map(Self)
    }
}

/// `None` is the open board, which some functions take far beyond the size of a [`Board`].
pub fn constrained(n: Whole, queens: Squares, blocked: Squares) -> PyResult<Option<Board>> {
    (!queens.0.is_empty() || !blocked.0.is_empty()).then(|| board(n, queens, blocked)).transpose()
}

pub fn board(n: Whole, queens: Squares, blocked: Squares) -> PyResult<Board> {
    let mut board = Board::new(n.size()).map_err(exception)?;
    for (squares, is_queen) in [(queens, true), (blocked, false)] {
        for [row, column] in squares.0 {
            if row.max(column) >= n.0 {
                return Err(off_board(row, column, n.size()));
            }
            let square = Square::new(row as u32 + 1, column as u32 + 1);
            board = if is_queen { board.with_queen(square) } else { board.with_block(square) }
                .map_err(exception)?;
        }
    }
    Ok(board)
}

fn off_board(row: u64, column: impl std::fmt::Display, size: usize) -> PyErr {
    PyValueError::new_err(format!(
        "({row}, {column}) is off the {size} × {size} board, whose rows and columns count from 0"
    ))
}

/// The outer error is for what is no sequence of integers, and the inner one for a queen off the board.
pub fn placement(columns: &Bound<'_, PyAny>) -> PyResult<PyResult<Placement>> {
    let columns = columns.try_iter()?.take(MAX_PLACEMENT_SIZE + 1).map(|column| {
        match column?.extract::<i64>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(columns.py()) => Ok(i64::MAX),
            column => column,
        }
    });
    let columns = columns.collect::<PyResult<Vec<i64>>>()?;
    if let Some((row, column)) =
        (0..).zip(&columns).find(|(_, column)| !(0..columns.len() as i64).contains(column))
    {
        return Ok(Err(off_board(row, column, columns.len())));
    }
    Placement::from_columns(columns.iter().map(|&column| column as u32 + 1))
        .map(Ok)
        .map_err(exception)
}

pub fn tuple<'py>(py: Python<'py>, placement: &Placement) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, placement.columns().map(|column| column - 1))
}

pub fn method(name: &str) -> PyResult<Method> {
    let known = [Method::Auto, Method::Rows, Method::Checkerboard]
        .into_iter()
        .find(|it| it.to_string() == name);
    known.ok_or_else(|| {
        PyValueError::new_err(format!(
            "there is no method '{name}'; use auto, rows or checkerboard"
        ))
    })
}
