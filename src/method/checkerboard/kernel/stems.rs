//! Grouping a family's members so that their tails share stems.

use super::colour::{Colour, ColourRow};
use super::queens::Queens;
use crate::board::bits::{self, ODD};

/// A word has 16 bits for the open squares of each tip row.
pub(super) const TIP_ROW_BITS: usize = 16;
const MOST_TIP_ROWS: usize = 64 / TIP_ROW_BITS;

/// A row that some tail has, with the number of its first square.
#[derive(Clone, Copy, Default)]
pub(super) struct TailRow {
    pub(super) row: ColourRow,
    pub(super) first_square: usize,
}

/// Members whose tails have the same rows but one, the tip's.
#[derive(Default)]
pub(super) struct Branching {
    pub(super) stem_rows: Vec<TailRow>,
    /// Those that it does not need have no open square.
    pub(super) tip_rows: [TailRow; MOST_TIP_ROWS],
    /// The member that has each tip row.
    pub(super) members: [usize; MOST_TIP_ROWS],
}

impl Branching {
    /// Deals the members to few branchings, greedily.
    pub(super) fn all(colour: &Colour<'_>, tail_rows: u32) -> Vec<Self> {
        let numbered = |row: usize| TailRow {
            row: colour.row(row, ODD),
            first_square: bits::len(tail_rows & bits::lowest(row)) * (colour.board.size() / 2),
        };
        let mut loose: Vec<(usize, u32)> =
            colour.family.iter().map(|rows| rows & tail_rows).enumerate().collect();
        let mut branchings = Vec::new();
        while let Some(stem) = most_shared(&loose) {
            let mut branching = Self::default();
            branching.stem_rows.extend(bits::members(stem).map(numbered));
            let sharing = loose.extract_if(.., |(_, rows)| *rows & stem == stem);
            for (place, (member, rows)) in sharing.take(MOST_TIP_ROWS).enumerate() {
                branching.tip_rows[place] = numbered((rows ^ stem).trailing_zeros() as usize);
                branching.members[place] = member;
            }
            branchings.push(branching);
        }
        branchings
    }

    /// The squares of the tip rows that are in `columns`, and that `queens` leave open.
    #[inline(always)]
    pub(super) fn tips(&self, queens: Queens, columns: u32) -> u64 {
        self.tip_rows.iter().rev().fold(0, |tips, &TailRow { row, .. }| {
            tips << TIP_ROW_BITS | u64::from(row.open & columns & !row.attacked(queens.diagonals))
        })
    }
}

fn most_shared(loose: &[(usize, u32)]) -> Option<u32> {
    let stems =
        loose.iter().flat_map(|&(_, rows)| bits::members(rows).map(move |tip| rows ^ 1 << tip));
    stems.max_by_key(|&stem| {
        loose.iter().filter(|(_, rows)| rows & stem == stem).count().min(MOST_TIP_ROWS)
    })
}
