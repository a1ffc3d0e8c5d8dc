//! A few queens of one colour in the odd columns, placed one at a time.

use super::colour::ColourRow;
use crate::board::bits;

/// The lines that the queens take.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Queens {
    pub(super) diagonals: u64,
    /// Packed.
    pub(super) columns: u32,
}

impl Queens {
    pub(super) fn with(self, other: Self) -> Self {
        Self { diagonals: self.diagonals | other.diagonals, columns: self.columns | other.columns }
    }

    /// Each queen that can join these on `row`, with its column.
    #[inline(always)]
    pub(super) fn joiners(self, row: ColourRow) -> impl Iterator<Item = (usize, Self)> {
        bits::members(row.open & !self.columns & !row.attacked(self.diagonals)).map(move |column| {
            (column, Self { diagonals: row.diagonals(column), columns: 1 << column })
        })
    }

    /// Every placement on `rows`.
    pub(super) fn all(rows: &[ColourRow]) -> Vec<Self> {
        rows.iter().fold(vec![Self::default()], |so_far, &row| {
            so_far
                .into_iter()
                .flat_map(|queens| queens.joiners(row).map(move |(_, queen)| queens.with(queen)))
                .collect()
        })
    }
}
