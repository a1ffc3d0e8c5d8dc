//! A fair part of a count.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, MOST_SHARDS};

/// Part I of K of a count, from 1: a run of consecutive units.
///
/// ```
/// let shard: nqueens::Shard = "2/8".parse()?;
/// assert_eq!((shard.index(), shard.count()), (2, 8));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The most parts that a count can be cut into.
    pub const MAX_COUNT: u32 = MOST_SHARDS;
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// # Errors
    ///
    /// Unless 1 ≤ `index` ≤ `count` ≤ [`MAX_COUNT`](Self::MAX_COUNT).
    pub fn new(index: u32, count: u32) -> Result<Self, Error> {
        let is_valid = (1..=count).contains(&index) && count <= Self::MAX_COUNT;
        is_valid.then_some(Self { index, count }).ok_or(Error::BadShard)
    }

    /// I.
    pub fn index(self) -> u32 {
        self.index
    }

    /// K.
    pub fn count(self) -> u32 {
        self.count
    }

    pub(crate) fn describe(self) -> String {
        if self == Self::WHOLE { "the whole count".to_owned() } else { format!("shard {self}") }
    }

    /// This shard's part of a count that has this many `units`.
    pub(crate) fn units(self, units: u64) -> Range<u64> {
        let end = |index: u32| units * u64::from(index) / u64::from(self.count);
        end(self.index - 1)..end(self.index)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse().map_err(|_| Error::BadShard);
        let (index, count) = text.split_once('/').ok_or(Error::BadShard)?;
        Self::new(number(index)?, number(count)?)
    }
}
