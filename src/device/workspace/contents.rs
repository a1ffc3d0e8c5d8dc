//! What the cut before has left on the device.

use crate::device::budget::stride;
use crate::method::checkerboard::colours::{Columns, RowShape};

/// What the cells on the device are for.
pub(super) struct Contents {
    pub(super) columns: Columns,
    /// For each colour: how many cells it has, and the rows that each member's values are for.
    pub(super) cells: [usize; 2],
    pub(super) rows: [Vec<Option<RowShape>>; 2],
}

impl Contents {
    pub(super) fn values(&self) -> usize {
        (self.cells[0] + self.cells[1]) * stride(self.rows[0].len())
    }
}
