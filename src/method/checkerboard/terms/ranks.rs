//! An order of the bracelets.

use std::ops::Range;
use std::sync::Arc;

use crate::board::bits;

/// Gives a *rank* to each set of lines that has one size and one parity. A bracelet's members share theirs.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Ranks {
    /// As even lines.
    pub(crate) sets_by_rank: Arc<[Vec<u32>]>,
    /// The same in one list.
    sets: Vec<u32>,
    /// Where each rank starts among the sets, and where the last ends.
    starts: Vec<usize>,
    by_packed_set: Vec<u16>,
}

impl Ranks {
    pub(crate) fn new(size: usize, sets_by_rank: Vec<Vec<u32>>) -> Self {
        let (mut starts, mut by_packed_set) = (vec![0], vec![u16::MAX; 1 << (size / 2)]);
        for (rank, sets) in sets_by_rank.iter().enumerate() {
            starts.push(starts[rank] + sets.len());
            sets.iter().for_each(|&set| by_packed_set[bits::pack(set) as usize] = rank as u16);
        }
        Self {
            sets: sets_by_rank.concat(),
            sets_by_rank: sets_by_rank.into(),
            starts,
            by_packed_set,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The rank of even lines, or of odd ones.
    pub(crate) fn of(&self, lines: u32) -> usize {
        self.by_packed_set[bits::pack(lines) as usize].into()
    }

    /// Where the sets of these ranks are, among all the sets.
    pub(crate) fn places(&self, ranks: Range<usize>) -> Range<usize> {
        self.starts[ranks.start]..self.starts[ranks.end]
    }

    /// The sets of even lines that have these ranks.
    pub(crate) fn sets(&self, ranks: Range<usize>) -> &[u32] {
        &self.sets[self.places(ranks)]
    }
}
