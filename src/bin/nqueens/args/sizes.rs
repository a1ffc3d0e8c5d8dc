//! One board size, or a range of them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use nqueens::MAX_SIZE;

#[derive(Clone, Debug)]
pub struct Sizes {
    pub all: RangeInclusive<usize>,
    /// Written as a range, even if it has one size. The output then names each.
    pub is_range: bool,
}

pub fn size_up_to<const LIMIT: usize>(text: &str) -> Result<usize, String> {
    let size = text.trim().parse().ok().filter(|&size| size <= LIMIT);
    size.ok_or_else(|| format!("n must be a whole number from 0 to {LIMIT}"))
}

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ends = ["..=", "..", "-"].iter().find_map(|dash| text.split_once(dash));
        let (first, last) = ends.unwrap_or((text, text));
        let size = |text: &str| {
            size_up_to::<MAX_SIZE>(text).map_err(|why| why + ", or a range such as 4..8")
        };
        let (first, last) = (size(first)?, size(last)?);
        if first > last {
            return Err(format!("the range runs backwards; write {last}..{first}"));
        }
        Ok(Self { all: first..=last, is_range: ends.is_some() })
    }
}
