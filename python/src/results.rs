//! The objects that the functions return.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert;

/// A board's solutions, found as they are taken.
#[pyclass(module = "nqueens")]
pub struct Solutions(pub nqueens::Solutions);

#[pymethods]
impl Solutions {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        // `list` and `sum` would never look for Ctrl-C themselves.
        py.check_signals()?;
        py.detach(|| self.0.next()).map(|solution| convert::tuple(py, &solution)).transpose()
    }
}

/// An estimated count, as decimal logarithms. They are None if no sample was a solution.
#[pyclass(module = "nqueens", frozen, get_all)]
pub struct Estimate {
    /// The estimate.
    pub log10: Option<f64>,
    /// The lower end of a 95% interval.
    pub log10_low: Option<f64>,
    /// Its upper end.
    pub log10_high: Option<f64>,
}

/// Four digits, even of a number that is too large for a float.
fn written(log10: f64) -> String {
    let exponent = (log10 - 0.99995f64.log10()).floor();
    if (0.0..4.0).contains(&exponent) {
        format!("{:.*}", 3 - exponent as usize, 10f64.powf(log10))
    } else {
        format!("{:.3}e{exponent}", 10f64.powf(log10 - exponent))
    }
}

#[pymethods]
impl Estimate {
    fn __repr__(&self) -> String {
        match [self.log10, self.log10_low, self.log10_high].map(|log10| log10.map(written)) {
            [Some(estimate), Some(low), Some(high)] => {
                format!("{estimate} (95% interval {low} to {high})")
            }
            _ => "no sample was a solution".to_owned(),
        }
    }
}

/// A picture of a placement. A notebook shows it, and it prints as text.
#[pyclass(module = "nqueens", frozen)]
pub struct Drawing(pub nqueens::Picture);

#[pymethods]
impl Drawing {
    fn _repr_svg_(&self) -> PyResult<String> {
        nqueens::Picture::sheet(std::slice::from_ref(&self.0)).map_err(convert::exception)
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}
