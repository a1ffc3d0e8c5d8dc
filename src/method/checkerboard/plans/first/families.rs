//! Grouping sets of rows into families that share all their rows but three.
//!
//! The kernels do the work on the rows that a family shares just once, so the fewer families, the
//! faster. Finding the fewest is Turán's covering problem; a greedy choice comes close.

use std::cmp::Reverse;

use crate::board::bits;
use crate::method::checkerboard::terms::{FAMILY_ROWS, LARGEST_FAMILY};

/// Partitions the subsets of `0..rows` with `size` members into families.
///
/// Larger families come first. Ties go to the one whose shared rows have the lowest numbers.
pub(super) fn families(rows: usize, size: usize) -> Vec<Vec<u32>> {
    let all = bits::lowest(rows);
    let bases: Vec<u32> = bits::combinations(all, size.saturating_sub(FAMILY_ROWS)).collect();
    let mut loose: Vec<u32> = bits::combinations(all, size).collect();
    let mut families = Vec::new();
    while let Some(base) = most_shared(&bases, &loose) {
        let shared = loose.extract_if(.., |set| *set & base == base);
        families.push(shared.take(LARGEST_FAMILY).collect());
    }
    families
}

fn most_shared(bases: &[u32], loose: &[u32]) -> Option<u32> {
    let shared_by =
        |base: u32| loose.iter().filter(|&&set| set & base == base).count().min(LARGEST_FAMILY);
    let (sets, Reverse(base)) = bases.iter().map(|&base| (shared_by(base), Reverse(base))).max()?;
    (sets > 0).then_some(base)
}
