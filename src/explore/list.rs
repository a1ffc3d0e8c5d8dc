//! Every solution, in lexicographic order and in constant memory.

use std::iter::FusedIterator;

use crate::board::{Board, MAX_SIZE, Placement, bits};
use crate::error::Error;

/// The solutions of a board, in lexicographic order of their columns.
///
/// ```
/// let board = nqueens::Board::new(4)?;
/// let all: Vec<Vec<u32>> = nqueens::list(&board).map(|solution| solution.columns().collect()).collect();
/// assert_eq!(all, [[2, 4, 1, 3], [3, 1, 4, 2]]);
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn list(board: &Board) -> Solutions {
    let mut rows = [RowState::default(); MAX_SIZE];
    rows[0] = RowState {
        free: bits::lowest(board.size()),
        untried: board.open_in_row(0),
        ..RowState::default()
    };
    Solutions {
        is_open: board.is_open(),
        board: board.clone(),
        rows,
        columns: [0; MAX_SIZE],
        depth: Some(0),
        only_least: false,
    }
}

/// The lexicographically least solution of each class under rotation and reflection.
///
/// ```
/// assert_eq!(nqueens::list_unique(&nqueens::Board::new(8)?)?.count(), 12);
/// # Ok::<(), nqueens::Error>(())
/// ```
///
/// # Errors
///
/// If the board is not [symmetric](Board::is_symmetric).
pub fn list_unique(board: &Board) -> Result<Solutions, Error> {
    if !board.is_symmetric() {
        return Err(Error::NoSymmetry);
    }
    let mut solutions = Solutions { only_least: true, ..list(board) };
    solutions.rows[0].untried &= bits::lowest(board.size().div_ceil(2));
    Ok(solutions)
}

/// The iterator of [`list`] and [`list_unique`].
#[derive(Clone, Debug)]
#[must_use = "solutions are only searched for as they are taken"]
pub struct Solutions {
    board: Board,
    is_open: bool,
    rows: [RowState; MAX_SIZE],
    columns: [u8; MAX_SIZE],
    /// The row that is being tried, or `None` at the end.
    depth: Option<usize>,
    only_least: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct RowState {
    free: u32,
    left: u32,
    right: u32,
    untried: u32,
}

impl Solutions {
    /// Moves `columns` on to the next solution.
    fn advance(&mut self) -> Option<()> {
        let (size, mut depth) = (self.board.size(), self.depth.take()?);
        if size == 0 {
            return Some(());
        }
        let mut row = self.rows[depth];
        loop {
            while row.untried == 0 {
                depth = depth.checked_sub(1)?;
                row = self.rows[depth];
            }
            let queen = row.untried & row.untried.wrapping_neg();
            row.untried ^= queen;
            self.rows[depth] = row;
            self.columns[depth] = queen.trailing_zeros() as u8;
            if depth + 1 == size {
                self.depth = Some(depth);
                return Some(());
            }
            let (free, left, right) =
                (row.free ^ queen, (row.left | queen) << 1, (row.right | queen) >> 1);
            let next = RowState {
                free,
                left,
                right,
                untried: self.board.open_in_row(depth + 1) & free & !(left | right),
            };
            if next.untried != 0 && (self.is_open || self.has_hope(depth + 1, next)) {
                (depth, row) = (depth + 1, next);
            }
        }
    }

    /// Whether every row from `first` on, and every free column, still has an open square.
    /// Without this, constraints on the last rows would show only at the very bottom.
    fn has_hope(&self, first: usize, state: RowState) -> bool {
        let mut open = (first..self.board.size()).map(|row| {
            self.board.open_in_row(row)
                & state.free
                & !(state.left << (row - first) | state.right >> (row - first))
        });
        open.try_fold(0, |columns, open| (open != 0).then_some(columns | open)) == Some(state.free)
    }
}

/// Whether none of the seven other images of a solution comes before it.
fn is_least(columns: &[u8]) -> bool {
    let mut rows = [0; MAX_SIZE];
    for (row, &column) in (0..).zip(columns) {
        rows[usize::from(column)] = row;
    }
    let mirror = |line: &u8| columns.len() as u8 - 1 - line;
    let own = || columns.iter().copied();
    [columns, &rows[..columns.len()]].into_iter().all(|image| {
        own().le(image.iter().copied())
            && own().le(image.iter().map(mirror))
            && own().le(image.iter().rev().copied())
            && own().le(image.iter().rev().map(mirror))
    })
}

impl Iterator for Solutions {
    type Item = Placement;

    fn next(&mut self) -> Option<Placement> {
        loop {
            self.advance()?;
            let columns = &self.columns[..self.board.size()];
            if !self.only_least || is_least(columns) {
                return Some(Placement::one_a_row(
                    columns.iter().map(|&column| u32::from(column) + 1),
                ));
            }
        }
    }
}

impl FusedIterator for Solutions {}
