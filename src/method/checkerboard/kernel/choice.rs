//! Which kernel fills a colour's tables. Every choice gives the same tables.

use super::table::SPILL_BITS;
use super::tail::{LONGEST_TAIL, SHORTEST_TAIL, Tip};

/// The share of all rows above which a colour's queens are crowded: most heads then leave the
/// lanes empty, and bit slices lose to the search. Lines that are close together crowd sooner.
fn crowded_share(spread: f64) -> f64 {
    (0.44 + 0.18 * spread).min(0.63)
}

/// Attacks leave under one in this many arrangements of columns.
const ARRANGEMENTS_PER_TAIL: u64 = 3;

/// A colour's queens in the odd columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quarter {
    pub(crate) size: usize,
    pub(crate) queens: usize,
    /// The colour's queens in the even columns.
    pub(crate) even_queens: usize,
    /// Of the odd queens' family of row sets.
    pub(crate) members: usize,
    /// The variance of the colour's lines, over that of all the board's.
    pub(crate) spread: f64,
    /// About the logarithm of how many times fewer placements it has for blocked squares and fixed queens.
    pub(crate) thinning: f64,
    /// Whether the vectors and the memory allow the pooled kernel.
    pub(crate) can_pool: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Direct,
    /// The number is that of the queens in a tail.
    Bulk(usize),
    /// Where the vectors or the colour's rows do not suit the pooled kernel, the fastest other one runs.
    Pooled,
}

pub(crate) type Chooser = fn(Quarter) -> Strategy;

/// What may differ from run to run without changing a subtotal.
#[derive(Clone, Copy)]
pub(crate) struct KernelChoice {
    pub(crate) choose: Chooser,
    pub(crate) script_bytes: usize,
    /// A cut fills its lanes in strips whose tables fit in this.
    pub(crate) table_bytes: usize,
    /// For each of the pooled kernel's two arenas. With none, [`fastest`] does not choose it.
    pub(crate) arena_bytes: usize,
    /// From 8 to [`SPILL_BITS`]. Tests make cells narrow, so that small boards spill.
    pub(crate) spill_bits: u32,
}

impl KernelChoice {
    pub(crate) const fn new(choose: Chooser, script_bytes: usize, table_bytes: usize) -> Self {
        Self { choose, script_bytes, table_bytes, arena_bytes: 0, spill_bits: SPILL_BITS }
    }
}

impl Quarter {
    /// Of an open board, with lines that are spread evenly.
    pub(crate) fn typical(size: usize, [queens, even_queens]: [usize; 2], members: usize) -> Self {
        Self { size, queens, even_queens, members, spread: 1.0, thinning: 0.0, can_pool: false }
    }

    /// A generous estimate for the script that follows the pinned queens: a tip for each
    /// tail, and as much again for stems and for spare capacity.
    pub(crate) fn script_bytes(self, pinned: usize) -> usize {
        let columns = (pinned..self.queens).map(|placed| (self.size / 2 - placed) as u64);
        let arrangements = columns.product::<u64>() * self.members as u64;
        (arrangements.div_ceil(ARRANGEMENTS_PER_TAIL) as usize).saturating_mul(2 * size_of::<Tip>())
    }

    /// The bulk kernel with tails of this length, if there are enough queens for one.
    pub(crate) fn bulk(self, tail: usize) -> Strategy {
        if self.queens < tail { Strategy::Direct } else { Strategy::Bulk(tail) }
    }
}

/// A family up to this size does not repay sifting by one more queen. A larger board gives a
/// head more tails to repay it with.
fn small_family(size: usize) -> usize {
    if size < 26 { 10 } else { 5 }
}

fn fastest_bulk(quarter: Quarter) -> Strategy {
    let is_small =
        quarter.members <= small_family(quarter.size) && 4 * quarter.queens >= quarter.size;
    quarter.bulk(if is_small { LONGEST_TAIL } else { SHORTEST_TAIL })
}

/// The two estimates are logarithms of a kernel's time over the pooled kernel's. They are fitted
/// to random fills of n = 24 to 30 on a Zen 5, and are good to about a third.
pub(crate) fn fastest(quarter: Quarter) -> Strategy {
    let Quarter { size, queens, even_queens, members, spread, thinning, can_pool } = quarter;
    if !can_pool {
        return unpooled(quarter);
    }
    let crowding = (queens + even_queens) as f64 / size as f64 - 0.5;
    let (growth, family, spread) = (size as f64 - 26.0, (members as f64).ln(), spread - 1.0);
    let bulk =
        -0.7 + 0.13 * growth + 5.3 * crowding + 0.25 * family + 0.4 * spread - 0.27 * thinning;
    let direct =
        1.3 + 0.07 * growth - 17.7 * crowding + 0.4 * family + 4.6 * spread - 0.5 * thinning;
    if bulk.min(direct) > 0.0 {
        Strategy::Pooled
    } else if direct < bulk {
        Strategy::Direct
    } else {
        fastest_bulk(quarter)
    }
}

/// Of the other two kernels, by the rule that measured best from n = 18 to 28.
pub(crate) fn unpooled(quarter: Quarter) -> Strategy {
    let Quarter { size, queens, even_queens, spread, .. } = quarter;
    let is_crowded = (queens + even_queens) as f64 > crowded_share(spread) * size as f64;
    if is_crowded { Strategy::Direct } else { fastest_bulk(quarter) }
}
