//! Queens on a board of any size, and whether they are at peace.

use super::{Line, Square};
use crate::error::Error;

/// The largest board that a [`Placement`] can have.
pub const MAX_PLACEMENT_SIZE: usize = 10_000_000;

/// Some queens on a board. They need not be a solution.
///
/// ```
/// use nqueens::{Line, Placement};
///
/// assert!(Placement::from_columns([2, 4, 1, 3])?.is_solution());
/// let conflict = Placement::from_columns([2, 4, 3, 1])?.conflict().unwrap();
/// assert_eq!((conflict.first.row, conflict.second.row, conflict.line), (2, 3, Line::Diagonal));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    size: usize,
    /// On the board, and in reading order.
    queens: Vec<Square>,
}

/// Two queens that attack each other. [`Placement`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The one that comes first in reading order.
    pub first: Square,
    /// The other.
    pub second: Square,
    /// What joins them.
    pub line: Line,
}

impl Placement {
    /// These queens, in any order, on a board of this size.
    ///
    /// # Errors
    ///
    /// If the size is above [`MAX_PLACEMENT_SIZE`], or a queen is off the board.
    pub fn new(size: usize, queens: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        Error::check_size(size, MAX_PLACEMENT_SIZE)?;
        let mut queens = queens
            .into_iter()
            .map(|queen| queen.expect_on(size))
            .collect::<Result<Vec<Square>, Error>>()?;
        queens.sort_unstable();
        Ok(Self { size, queens })
    }

    /// One queen a row, in these columns.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_columns(columns: impl IntoIterator<Item = u32>) -> Result<Self, Error> {
        let Self { size, queens } =
            Self::one_a_row(columns.into_iter().take(MAX_PLACEMENT_SIZE + 1));
        Self::new(size, queens)
    }

    /// For columns that are known to be on the board.
    pub(crate) fn one_a_row(columns: impl Iterator<Item = u32>) -> Self {
        let queens: Vec<Square> =
            columns.zip(1..).map(|(column, row)| Square { row, column }).collect();
        Self { size: queens.len(), queens }
    }

    /// For queens that are known to be on the board, and in reading order.
    pub(crate) fn in_order(size: usize, queens: Vec<Square>) -> Self {
        Self { size, queens }
    }

    /// The board's size, n.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The queens, row by row and from left to right.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// Their columns, in the same order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = u32> {
        self.queens.iter().map(|queen| queen.column)
    }

    /// Whether there are n queens, and none attacks another.
    pub fn is_solution(&self) -> bool {
        self.queens.len() == self.size && self.conflict().is_none()
    }

    /// The first queen that an earlier one attacks, with the first that does. It takes linear time.
    pub fn conflict(&self) -> Option<Conflict> {
        let mut taken = vec![false; line_count(self.size)];
        let is_attacked = |queen: &&Square| {
            lines_through(**queen, self.size)
                .into_iter()
                .fold(false, |attacked, line| std::mem::replace(&mut taken[line], true) | attacked)
        };
        let second = *self.queens.iter().find(is_attacked)?;
        self.queens
            .iter()
            .find_map(|&first| Some(Conflict { first, second, line: first.line_to(second)? }))
    }
}

/// The queens on each line of a board, up to 2.
#[derive(Clone, Debug)]
pub(crate) struct Crowds {
    size: usize,
    by_line: Vec<u8>,
}

impl Crowds {
    pub(crate) fn of(placement: &Placement) -> Self {
        let (size, mut by_line) = (placement.size, vec![0; line_count(placement.size)]);
        for line in placement.queens.iter().flat_map(|&queen| lines_through(queen, size)) {
            by_line[line] = 2.min(by_line[line] + 1);
        }
        Self { size, by_line }
    }

    /// The most on any line through `square`.
    pub(crate) fn through(&self, square: Square) -> u8 {
        lines_through(square, self.size)
            .into_iter()
            .fold(0, |most, line| self.by_line[line].max(most))
    }
}

/// More than the number of any line of the board.
fn line_count(size: usize) -> usize {
    6 * size + 1
}

/// Distinct numbers for a square's row, column and two diagonals.
fn lines_through(square: Square, size: usize) -> [usize; 4] {
    let (row, column) = (square.row as usize, square.column as usize);
    [row, size + column, 2 * size + row + column, 5 * size + row - column]
}
