//! A tile of the checkerboard sum, and its size.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::sync::Arc;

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
    pub(crate) weights: Arc<dyn Weights>,
}

/// How many times each term is counted. All the row sets of a tile give the same weights.
pub(crate) trait Weights: Debug + Send + Sync {
    /// For the term with these light rows and columns.
    fn of(&self, rows: u32, columns: u32) -> u32;

    /// Even columns of one kind have the same weights with these rows.
    fn kind(&self, rows: u32, even_columns: u32) -> (u32, u32);

    /// The odd columns that a weight can depend on.
    fn window(&self) -> u32;
}

impl Tile {
    /// Its terms that have these lines.
    pub(crate) fn part(&self, even_rows: &[u32], odd_rows: &[u32], even_columns: &[u32]) -> Self {
        Self {
            even_rows: even_rows.to_vec(),
            odd_rows: odd_rows.to_vec(),
            even_columns: even_columns.to_vec(),
            odd_queens: self.odd_queens,
            weights: Arc::clone(&self.weights),
        }
    }
}

/// Of two things that mirror each other the greater stands for both.
pub(crate) fn pair_weight(order: Ordering) -> u32 {
    match order {
        Ordering::Greater => 2,
        Ordering::Equal => 1,
        Ordering::Less => 0,
    }
}

/// How many choices a unit has of each kind of line.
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
    /// A cut has one set of even rows, and has only those odd columns that it counts.
    pub(crate) fn of_cut(odd_queens: usize, members: usize, columns: [usize; 2]) -> Self {
        let [even_columns, odd_columns] = columns;
        let counted_odd_columns = odd_columns;
        Self {
            odd_queens,
            even_rows: 1,
            odd_rows: members,
            even_columns,
            odd_columns,
            counted_odd_columns,
        }
    }

    /// It orders the units, so it must never change.
    pub(crate) fn effort(self) -> u64 {
        let row_sets = self.even_rows * self.odd_rows + 3 * (self.even_rows + self.odd_rows);
        row_sets as u64 * (self.even_columns * self.counted_odd_columns) as u64
    }
}
