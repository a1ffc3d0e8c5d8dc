//! Sets of up to 32 rows or columns, one bit each.

use std::iter::successors;

/// The set `0..count`.
pub(crate) fn lowest(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

pub(crate) fn len(set: u32) -> usize {
    set.count_ones() as usize
}

/// The members of `set`, in ascending order.
pub(crate) fn members(set: u32) -> impl Iterator<Item = usize> + Clone {
    let nonempty = |rest: u32| (rest != 0).then_some(rest);
    successors(nonempty(set), move |&rest| nonempty(rest & (rest - 1)))
        .map(|rest| rest.trailing_zeros() as usize)
}

/// Every subset of `set`, in ascending order.
pub(crate) fn subsets(set: u32) -> impl Iterator<Item = u32> {
    successors(Some(0), move |&subset| (subset != set).then(|| subset.wrapping_sub(set) & set))
}

/// Every subset of `set` that has `size` members, in ascending order.
pub(crate) fn combinations(set: u32, size: usize) -> impl Iterator<Item = u32> {
    subsets(set).filter(move |&subset| len(subset) == size)
}

/// How many subsets of `size` members a set of `all` has.
pub(crate) fn choose(all: usize, size: usize) -> usize {
    (0..size).fold(1, |ways, taken| ways * all.saturating_sub(taken) / (taken + 1))
}

/// The mirror image of a subset of `0..width`.
pub(crate) fn flip(set: u32, width: usize) -> u32 {
    (u64::from(set.reverse_bits()) << width >> 32) as u32
}

/// The even-numbered lines.
pub(crate) const EVEN: u32 = 0x5555_5555;
/// The odd-numbered lines.
pub(crate) const ODD: u32 = !EVEN;

/// Renumbers a set of lines of one parity, so that line `i` becomes `i / 2`.
pub(crate) fn pack(half: u32) -> u32 {
    let mut bits = (half | half >> 1) & EVEN;
    bits = (bits | bits >> 1) & 0x3333_3333;
    bits = (bits | bits >> 2) & 0x0f0f_0f0f;
    bits = (bits | bits >> 4) & 0x00ff_00ff;
    (bits | bits >> 8) & 0xffff
}

/// How far `line` is from the middle of `0..width`, in half lines.
pub(crate) fn distance_from_centre(line: usize, width: usize) -> usize {
    (2 * line + 1).abs_diff(width)
}

/// The members of a subset of `0..width`, the most central first.
pub(crate) fn centre_out(set: u32, width: usize) -> Vec<usize> {
    let mut lines: Vec<usize> = members(set).collect();
    lines.sort_by_key(|&line| distance_from_centre(line, width));
    lines
}

pub(crate) fn from_members(lines: impl IntoIterator<Item = usize>) -> u32 {
    lines.into_iter().fold(0, |set, line| set | 1 << line)
}
