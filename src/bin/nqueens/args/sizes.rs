//! A board size or a thread count, or a range of them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use nqueens::MAX_SIZE;

use super::options::thread_count;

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

fn range(
    text: &str,
    number: fn(&str) -> Result<usize, String>,
) -> Result<RangeInclusive<usize>, String> {
    let (first, last) =
        ["..=", "..", "-"].iter().find_map(|dash| text.split_once(dash)).unwrap_or((text, text));
    let end = |text: &str| number(text).map_err(|why| why + ", or a range such as 4..8");
    match (end(first)?, end(last)?) {
        (first, last) if first > last => {
            Err(format!("the range runs backwards; write {last}..{first}"))
        }
        (first, last) => Ok(first..=last),
    }
}

pub fn thread_range(text: &str) -> Result<RangeInclusive<usize>, String> {
    range(text, thread_count)
}

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(size) = text.trim().parse::<usize>()
            && size > MAX_SIZE
        {
            return Err(format!(
                "a count takes n from 0 to {MAX_SIZE}; for a larger board, try 'nqueens estimate {size}' or 'nqueens find {size}'"
            ));
        }
        Ok(Self { all: range(text, size_up_to::<MAX_SIZE>)?, is_range: text.contains(['.', '-']) })
    }
}
