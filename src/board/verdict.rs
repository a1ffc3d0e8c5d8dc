//! How a count compares with the published one.

use std::fmt;

use super::{Confirmation, Published};

/// How a count compares with the published one. It displays as a phrase for the user.
///
/// ```
/// use nqueens::{Published, Verdict};
///
/// assert_eq!(Verdict::of(92, Published::for_size(8)).name(), "match");
/// assert!(Verdict::of(0, Published::for_size(29)).to_string().contains("either may be wrong"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// There is nothing to compare with.
    Unpublished,
    /// It equals this one.
    Match(Published),
    /// It differs from this one.
    Mismatch(Published),
}

impl Verdict {
    /// Compares.
    pub fn of(solutions: u128, published: Option<Published>) -> Self {
        match published {
            None => Self::Unpublished,
            Some(published) if published.solutions == solutions => Self::Match(published),
            Some(published) => Self::Mismatch(published),
        }
    }

    /// `none`, `match` or `mismatch`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unpublished => "none",
            Self::Match(_) => "match",
            Self::Mismatch(_) => "mismatch",
        }
    }

    /// Whether the two differ.
    pub fn is_mismatch(self) -> bool {
        matches!(self, Self::Mismatch(_))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = |published: Published| match published.confirmation {
            Confirmation::Oeis => "OEIS A000170",
            Confirmation::TwoProjects => "two projects agree on it",
            Confirmation::OneProject if self.is_mismatch() => {
                "from one project, not yet confirmed, so either may be wrong"
            }
            Confirmation::OneProject => "from one project, not yet confirmed",
        };
        match *self {
            Self::Unpublished => formatter.write_str("no published value to compare with"),
            Self::Match(it) => write!(formatter, "matches the published value ({})", source(it)),
            Self::Mismatch(it) => {
                write!(
                    formatter,
                    "MISMATCH with the published value {} ({})",
                    it.solutions,
                    source(it)
                )
            }
        }
    }
}
