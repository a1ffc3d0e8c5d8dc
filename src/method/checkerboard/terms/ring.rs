//! The lines of an even board, joined into a ring.
//!
//! A *bracelet* is a set of lines of one parity, with all its turns and mirror images. Cutting the
//! ring at each of its n places gives every member of a bracelet.

use std::ops::Range;

use crate::board::bits;

/// The lines as they stand when the ring is cut just before line `at`. An odd cut is seen in a
/// mirror, so that every line keeps its parity.
pub(crate) fn cut(lines: u32, at: usize, size: usize) -> u32 {
    let twice_round = u64::from(lines) << size | u64::from(lines);
    let turned = (twice_round >> (at % size)) as u32 & bits::lowest(size);
    if at % 2 == 1 { bits::flip(turned, size) } else { turned }
}

/// The least member of the bracelet, which stands for it.
pub(crate) fn leader(lines: u32, size: usize) -> u32 {
    (0..size).fold(lines, |least, at| least.min(cut(lines, at, size)))
}

/// The first run of cuts that gives each member of the bracelet once. That of a symmetric bracelet
/// is shorter than the ring.
pub(crate) fn arc(lines: u32, size: usize) -> Range<usize> {
    let members = Vec::from_iter((0..2 * size).map(|at| cut(lines, at, size)));
    let len = size / members[..size].iter().filter(|&&member| member == lines).count();
    let has_no_repeat = |run: &[u32]| (1..len).all(|next| !run[..next].contains(&run[next]));
    let first = members.windows(len).position(has_no_repeat);
    first.map(|first| first..first + len).expect("a mirror's axis lies between two cuts")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arcs_of_the_leaders_give_every_set_once() {
        for size in (2..=32).step_by(2) {
            let sets = Vec::from_iter(bits::subsets(bits::lowest(size) & bits::EVEN));
            let leaders = sets.iter().filter(|&&set| leader(set, size) == set);
            let members = |&set: &u32| arc(set, size).map(move |at| cut(set, at, size));
            let mut found = Vec::from_iter(leaders.flat_map(members));
            found.sort_unstable();
            assert_eq!(found, sets, "n = {size}");
        }
    }
}
