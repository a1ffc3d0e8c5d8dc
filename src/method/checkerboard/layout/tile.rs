//! A tile of the checkerboard sum, and its size.

use super::symmetry::Symmetry;

/// Terms of the sum: every choice of light even rows, light odd rows and light even
/// columns from these lists, with any light odd columns.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    /// The rows that they leave to the dark queens are a family.
    pub(crate) even_rows: Vec<u32>,
    /// A family.
    pub(crate) odd_rows: Vec<u32>,
    pub(crate) even_columns: Vec<u32>,
    pub(crate) odd_queens: usize,
    pub(crate) symmetry: Symmetry,
}

/// How many choices a tile has of each kind of line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) odd_queens: usize,
    pub(crate) even_rows: usize,
    pub(crate) odd_rows: usize,
    pub(crate) even_columns: usize,
    pub(crate) odd_columns: usize,
}

impl Shape {
    /// It orders the tiles of `checkerboard-1`, so it must never change.
    pub(crate) fn effort(self) -> u64 {
        let row_sets = self.even_rows * self.odd_rows + 3 * (self.even_rows + self.odd_rows);
        row_sets as u64 * (self.even_columns * self.odd_columns) as u64
    }
}
