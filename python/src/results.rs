//! The values that the functions return. They compare, hash and pickle by what they hold.

use std::hash::{Hash, Hasher};

use nqueens::{Picture, Placement};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::convert;

/// What pickle calls to make a copy, and the arguments of that call.
type Recipe<'py> = (Bound<'py, PyType>, Bound<'py, PyTuple>);

/// An estimated count, as decimal logarithms. They are None if no sample was a solution.
#[pyclass(module = "nqueens", frozen, get_all, eq, hash)]
pub struct Estimate {
    /// The estimate.
    pub log10: Option<f64>,
    /// The lower end of a 95% interval.
    pub log10_low: Option<f64>,
    /// Its upper end.
    pub log10_high: Option<f64>,
}

impl Estimate {
    /// Floats have no hash, and one that is not a number would differ from its own copy.
    fn bits(&self) -> [Option<u64>; 3] {
        [self.log10, self.log10_low, self.log10_high].map(|log10| log10.map(f64::to_bits))
    }
}

impl PartialEq for Estimate {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Hash for Estimate {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().hash(hasher);
    }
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
    #[new]
    pub fn new(log10: Option<f64>, log10_low: Option<f64>, log10_high: Option<f64>) -> Self {
        Self { log10, log10_low, log10_high }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let arguments = (self.log10, self.log10_low, self.log10_high);
        Ok((py.get_type::<Self>(), arguments.into_pyobject(py)?))
    }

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
#[pyclass(module = "nqueens", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Drawing(Placement);

impl Drawing {
    fn picture(&self) -> PyResult<Picture> {
        Picture::new(self.0.clone()).map_err(convert::exception)
    }
}

#[pymethods]
impl Drawing {
    #[new]
    fn new(placement: &Bound<'_, PyAny>) -> PyResult<Self> {
        let drawing = Self(convert::placement(placement)??);
        // A board that is too large is refused now, and not when it is shown.
        drawing.picture()?;
        Ok(drawing)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        Ok((py.get_type::<Self>(), (convert::tuple(py, &self.0)?,).into_pyobject(py)?))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        Picture::sheet(&[self.picture()?]).map_err(convert::exception)
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(self.picture()?.to_string())
    }
}
