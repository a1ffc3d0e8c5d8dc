//! Which kernel fills a colour's tables. Every choice gives the same tables.

use super::bulk::Division;
use super::tail::{LONGEST_TAIL, SHORTEST_TAIL, Tail};

/// The share of all rows, in thousandths, above which a colour's queens are crowded: most
/// heads then leave the lanes empty, and bit slices lose to the search.
const CROWDED_PER_MILLE: usize = 630;
/// A family up to this size does not repay sifting by one more queen.
const SMALL_FAMILY: usize = 10;
/// The most arrangements of columns that one script covers. Attacks leave about an eighth.
const SCRIPT_ARRANGEMENTS: u64 = 1 << 25;

/// A colour's queens in the odd columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quarter {
    pub(crate) size: usize,
    pub(crate) queens: usize,
    /// The colour's queens in the even columns.
    pub(crate) even_queens: usize,
    /// Of the odd queens' family of row sets.
    pub(crate) members: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Direct,
    Bulk(Division),
}

pub(crate) type Chooser = fn(Quarter) -> Strategy;

impl Quarter {
    /// The ways to give columns to all but the pinned queens, over the whole family.
    fn arrangements(self, pinned: usize) -> u64 {
        (pinned..self.queens).map(|placed| (self.size / 2 - placed) as u64).product::<u64>()
            * self.members as u64
    }

    /// The bulk kernel with tails of this length, if there are enough queens for one.
    pub(crate) fn bulk(self, tail: usize) -> Strategy {
        let Some(head) = self.queens.checked_sub(tail) else { return Strategy::Direct };
        let pinned = (0..head).find(|&pinned| self.arrangements(pinned) <= SCRIPT_ARRANGEMENTS);
        Strategy::Bulk(Division { pinned: pinned.unwrap_or(head), tail })
    }
}

/// The rule that measured best from n = 18 to 28.
pub(crate) fn fastest(quarter: Quarter) -> Strategy {
    let Quarter { size, queens, even_queens, members } = quarter;
    if 1000 * (queens + even_queens) > CROWDED_PER_MILLE * size {
        Strategy::Direct
    } else if members <= SMALL_FAMILY && 4 * queens >= size {
        quarter.bulk(LONGEST_TAIL)
    } else {
        quarter.bulk(SHORTEST_TAIL)
    }
}

/// A generous estimate of the memory for the quarter's scripts.
pub(crate) fn script_bytes(quarter: Quarter) -> usize {
    match fastest(quarter) {
        Strategy::Direct => 0,
        Strategy::Bulk(division) => {
            quarter.arrangements(division.pinned) as usize / 4 * size_of::<Tail>()
        }
    }
}
