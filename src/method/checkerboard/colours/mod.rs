//! The cells that a cut needs of each colour, whatever fills them.
//!
//! A cell depends only on the shape of its rows and of its columns, and not on where they lie. So a
//! colour has one cell for each shape of columns, and a member's cells hold while its rows only slide.

#[cfg(any(feature = "gpu", target_arch = "x86_64"))]
mod ladder;
mod rows;
mod shapes;

use std::ops::Range;
use std::sync::Arc;

#[cfg(any(feature = "gpu", target_arch = "x86_64"))]
pub(crate) use self::ladder::Ladder;
pub(crate) use self::rows::{Part, RowShape, Rows};
#[cfg(feature = "gpu")]
pub(crate) use self::shapes::Slide;
pub(crate) use self::shapes::{Order, Shapes, cell};
use super::terms::{Cut, FAMILY_ROWS, Ranks, Shape};

/// Both colours have a cell for each term between them, and symmetric bracelets add a few.
pub(crate) fn most_cells(cut: Shape) -> usize {
    let with_more = |sets: usize| sets + sets.isqrt();
    with_more(cut.even_columns) * with_more(cut.odd_columns)
}

/// Whether each colour has enough queens in its odd columns for a tail. A device leaves any other
/// unit to the CPU.
pub(crate) fn have_tails(size: usize, light_odd_queens: usize) -> bool {
    light_odd_queens >= FAMILY_ROWS && light_odd_queens + FAMILY_ROWS <= size / 2
}

/// Cuts with the same columns have the same [`Shapes`].
#[derive(PartialEq)]
pub(crate) struct Columns {
    ranks: Arc<Ranks>,
    even_and_odd: [Range<usize>; 2],
}

impl Columns {
    pub(crate) fn of(cut: &Cut) -> Self {
        let even_and_odd = [cut.even_ranks.clone(), cut.odd_ranks()];
        Self { ranks: Arc::clone(&cut.ranks), even_and_odd }
    }
}
