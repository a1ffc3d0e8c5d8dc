//! The names of methods and plans.

use std::fmt;
use std::str::FromStr;

use super::checkerboard::Edition;
use crate::error::Error;

/// A way of counting. Both give the same counts, and share no idea beyond the search.
///
/// ```
/// use nqueens::{Counter, Method};
///
/// let count = Counter::new(8).method(Method::Checkerboard).run()?;
/// assert_eq!(count.run.method.to_string(), "checkerboard");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Whichever is faster for the board.
    #[default]
    Auto,
    /// One queen a row: the classic backtracking search.
    Rows,
    /// The queens on light and on dark squares are counted apart, and multiplied.
    Checkerboard,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Auto => "auto",
            Self::Rows => "rows",
            Self::Checkerboard => "checkerboard",
        })
    }
}

/// With a board, this fixes the number and the subtotal of every unit, for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlanId {
    Rows { split: usize },
    Checkerboard(Edition),
}

impl PlanId {
    /// The newest first.
    pub(crate) fn checkerboards() -> impl DoubleEndedIterator<Item = Self> {
        Edition::all().map(Self::Checkerboard)
    }

    pub(crate) fn method(self) -> Method {
        match self {
            Self::Rows { .. } => Method::Rows,
            Self::Checkerboard(_) => Method::Checkerboard,
        }
    }
}

impl fmt::Display for PlanId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rows { split } => write!(formatter, "rows-1-split{split}"),
            Self::Checkerboard(edition) => edition.fmt(formatter),
        }
    }
}

impl FromStr for PlanId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let split = text.strip_prefix("rows-1-split").and_then(|split| split.parse().ok());
        let mut ids =
            split.map(|split| Self::Rows { split }).into_iter().chain(Self::checkerboards());
        ids.find(|id| id.to_string() == text).ok_or_else(|| Error::UnknownPlan {
            plan: text.to_owned(),
            known: Self::checkerboards().map(|id| id.to_string()).collect(),
        })
    }
}
