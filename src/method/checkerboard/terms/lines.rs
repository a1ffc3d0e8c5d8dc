//! The order of the sets of even columns, and their twins.

use crate::board::bits::{self, EVEN};

/// The variance of the lines, times their number squared. Widely spread queens attack each other least.
pub(crate) fn spread(lines: u32) -> usize {
    let (sum, squares) = bits::members(lines)
        .fold((0, 0), |(sum, squares), line| (sum + line, squares + line * line));
    bits::len(lines) * squares - sum * sum
}

/// Every set of even columns, the most widely spread first. Neighbours then have about as
/// many placements, which keeps the kernel's lanes evenly filled. Twins are neighbours.
pub(crate) fn columns_by_spread(size: usize, queens: usize) -> Vec<u32> {
    let mut sets: Vec<u32> = bits::combinations(bits::lowest(size) & EVEN, queens).collect();
    sets.sort_by_cached_key(|&columns| {
        let twin = if size.is_multiple_of(2) { twin(columns, size) } else { columns };
        (std::cmp::Reverse(spread(columns) + spread(twin)), columns.min(twin), columns)
    });
    sets
}

/// The mirror image of `columns` within all the columns but 0, which stays as it is.
pub(crate) fn twin(columns: u32, size: usize) -> u32 {
    columns & 1 | bits::flip(columns & !1, size) << 1
}
