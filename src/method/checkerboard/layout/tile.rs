//! A tile of the checkerboard sum, and its size.

use std::cmp::Ordering;

use super::first::Symmetry;
use super::second::Ranking;
use crate::board::bits::{EVEN, ODD};

/// The rows of a set that its family need not share.
pub(crate) const FAMILY_ROWS: usize = 3;
/// The kernels' tables grow with its square.
pub(crate) const LARGEST_FAMILY: usize = 20;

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
    pub(crate) weights: Weights,
}

/// How many times each term is counted. All the row sets of a tile give the same weights.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Weights {
    First(Symmetry),
    Second(Ranking),
}

impl Weights {
    /// For the term with these light rows and columns.
    pub(crate) fn of(self, rows: u32, columns: u32) -> u32 {
        match self {
            Self::First(symmetry) => symmetry.weight(rows, columns),
            Self::Second(ranking) => ranking.weight(rows, columns),
        }
    }

    /// Even columns of one kind have the same weights with these rows.
    pub(crate) fn kind(self, rows: u32, even_columns: u32) -> (u32, u32) {
        match self {
            Self::First(symmetry) => {
                (symmetry.weighed(even_columns), symmetry.column_weight(even_columns))
            }
            Self::Second(ranking) => {
                (0, ranking.even_columns_weight(ranking.rank(rows & EVEN), even_columns))
            }
        }
    }

    /// The odd columns that a weight can depend on.
    pub(crate) fn window(self) -> u32 {
        match self {
            Self::First(symmetry) => symmetry.weighed(ODD),
            Self::Second(ranking) => ranking.odd_window(),
        }
    }
}

/// Of two things that mirror each other the greater stands for both.
pub(super) fn pair_weight(order: Ordering) -> u32 {
    match order {
        Ordering::Greater => 2,
        Ordering::Equal => 1,
        Ordering::Less => 0,
    }
}

/// How many choices a tile has of each kind of line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) odd_queens: usize,
    pub(crate) even_rows: usize,
    pub(crate) odd_rows: usize,
    pub(crate) even_columns: usize,
    pub(crate) odd_columns: usize,
    /// No fewer than those that have a weight.
    pub(crate) counted_odd_columns: usize,
}

impl Shape {
    /// It orders the tiles, so it must never change.
    pub(crate) fn effort(self) -> u64 {
        let row_sets = self.even_rows * self.odd_rows + 3 * (self.even_rows + self.odd_rows);
        row_sets as u64 * (self.even_columns * self.counted_odd_columns) as u64
    }
}
