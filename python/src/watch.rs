//! Running long work without the GIL, while Python still hears of it and can stop it.

use std::cell::RefCell;

use nqueens::{CancelToken, Error, Notice, Progress};
use pyo3::exceptions::{PyRuntimeWarning, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool};

use crate::convert::exception;

/// Whom to tell the share that is done.
pub enum Listener {
    Nobody,
    Callable(Py<PyAny>),
    Bar(Py<PyAny>),
}

impl Listener {
    pub fn new(progress: Option<Bound<'_, PyAny>>) -> PyResult<Self> {
        match progress {
            Some(callable) if callable.is_callable() => Ok(Self::Callable(callable.unbind())),
            Some(flag) if !flag.is_instance_of::<PyBool>() => {
                Err(PyTypeError::new_err("progress must be a callable, or True"))
            }
            Some(flag) if flag.is_truthy()? => {
                let options = [("unit", " units")].into_py_dict(flag.py())?;
                Ok(Self::Bar(
                    flag.py()
                        .import("tqdm.auto")?
                        .call_method("tqdm", (), Some(&options))?
                        .unbind(),
                ))
            }
            _ => Ok(Self::Nobody),
        }
    }

    fn tell(&self, py: Python<'_>, &Progress { done, total, .. }: &Progress) -> PyResult<()> {
        match self {
            Self::Nobody => Ok(()),
            Self::Callable(callable) => callable
                .call1(py, (if total == 0 { 1.0 } else { done as f64 / total as f64 },))
                .map(drop),
            Self::Bar(bar) => {
                bar.setattr(py, "total", total)?;
                let shown: i128 = bar.getattr(py, "n")?.extract(py)?;
                bar.call_method1(py, "update", (i128::from(done) - shown,)).map(drop)
            }
        }
    }
}

/// The library calls it on the thread that called us, many times a second.
pub struct Watch<'a> {
    listener: &'a Listener,
    pub token: CancelToken,
    /// The first exception, which has cancelled the work.
    raised: RefCell<Option<PyErr>>,
}

impl Watch<'_> {
    pub fn progress(&self, progress: &Progress) {
        self.call(|py| py.check_signals().and_then(|()| self.listener.tell(py, progress)));
    }

    pub fn notice(&self, notice: &Notice) {
        if notice.is_warning() {
            self.call(|py| {
                let arguments = (notice.to_string(), py.get_type::<PyRuntimeWarning>());
                py.import("warnings")?.call_method1("warn", arguments).map(drop)
            });
        }
    }

    fn call(&self, python: impl FnOnce(Python<'_>) -> PyResult<()>) {
        if !self.token.is_cancelled()
            && let Err(error) = Python::attach(python)
        {
            self.raised.replace(Some(error));
            self.token.cancel();
        }
    }
}

/// An exception waits until the work has stopped and is saved.
pub fn watched<T: Send>(
    py: Python<'_>,
    listener: &Listener,
    work: impl FnOnce(&Watch<'_>) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let outcome = py.detach(|| {
        let watch = Watch { listener, token: CancelToken::new(), raised: RefCell::new(None) };
        let outcome = work(&watch).map_err(exception);
        watch.raised.take().map_or(outcome, Err)
    });
    if let Listener::Bar(bar) = listener {
        bar.call_method0(py, "close")?;
    }
    outcome
}
