//! The order of the bracelets of one class.

use std::cmp::Reverse;

use crate::board::bits::{self, EVEN};
use crate::method::checkerboard::terms::{Ranks, ring};

/// Ranks the sets of one size. If the colours have equally many queens, the complement of a
/// set has its rank.
pub(super) fn rank(size: usize, queens: usize) -> Ranks {
    let lines = bits::lowest(size) & EVEN;
    let equals = |set: u32| {
        let complement = (4 * queens == size).then_some(lines ^ set);
        let bracelet = |set: u32| (0..size).map(move |at| ring::cut(set, at, size));
        let mut equals = Vec::from_iter(complement.into_iter().chain([set]).flat_map(bracelet));
        equals.sort_unstable();
        equals.dedup();
        (equals[0] == set).then_some(equals)
    };
    let mut sets_by_rank = Vec::from_iter(bits::combinations(lines, queens).filter_map(equals));
    // A bracelet that is its own complement has half the weight for as much work. The fewer sets
    // rank below it, the less that costs.
    let is_own_complement = |leader: u32| ring::leader(lines ^ leader, size) == leader;
    sets_by_rank.sort_by_key(|sets| (!is_own_complement(sets[0]), Reverse(sets[0])));
    Ranks::new(size, sets_by_rank)
}
