//! A board to solve, with any fixed queens and blocked squares.

use super::{Placement, Square, bits};
use crate::error::Error;

/// The largest board that can be counted or listed: a row must fit a 32-bit mask.
pub const MAX_SIZE: usize = 32;

/// A set of squares: bit `c` of element `r`, both from 0.
type Rows = [u32; MAX_SIZE];

/// A board to solve, with any fixed queens and blocked squares.
///
/// ```
/// use nqueens::{Board, Counter, Square};
///
/// let board = Board::new(8)?.with_queen(Square::new(5, 2))?.with_queen(Square::new(4, 4))?;
/// assert_eq!(Counter::for_board(&board).run()?.solutions, 2);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: usize,
    queens: Rows,
    blocked: Rows,
    /// Where a solution may have a queen. Searches see only this.
    open: Rows,
}

impl Board {
    /// An open board: one with no queen and no blocked square.
    ///
    /// # Errors
    ///
    /// If `size` is above [`MAX_SIZE`].
    pub fn new(size: usize) -> Result<Self, Error> {
        Error::check_size(size, MAX_SIZE)?;
        Ok(Self { size, queens: [0; MAX_SIZE], blocked: [0; MAX_SIZE], open: [0; MAX_SIZE] }
            .with_open_squares())
    }

    /// Every solution must have a queen here.
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn with_queen(mut self, square: Square) -> Result<Self, Error> {
        insert(&mut self.queens, square.expect_on(self.size)?);
        Ok(self.with_open_squares())
    }

    /// No solution may have a queen here.
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn with_block(mut self, square: Square) -> Result<Self, Error> {
        insert(&mut self.blocked, square.expect_on(self.size)?);
        Ok(self.with_open_squares())
    }

    /// The board's size, n.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The fixed queens.
    pub fn queens(&self) -> Placement {
        Placement::in_order(self.size, squares(&self.queens).collect())
    }

    /// The blocked squares, in reading order.
    pub fn blocked(&self) -> impl Iterator<Item = Square> {
        squares(&self.blocked)
    }

    /// Whether a solution may have a queen on any square.
    pub fn is_open(&self) -> bool {
        self.open[..self.size].iter().all(|&row| row == bits::lowest(self.size))
    }

    /// Whether all eight symmetries of the square keep its open squares. Its solutions then have classes.
    pub fn is_symmetric(&self) -> bool {
        // A mirror and the transposition give all eight.
        let rows = &self.open[..self.size];
        let column = |column: usize| {
            bits::from_members((0..self.size).filter(|&row| rows[row] >> column & 1 == 1))
        };
        rows.iter().eq(rows.iter().rev()) && rows.iter().copied().eq((0..self.size).map(column))
    }

    /// Bit `c` is set if a queen may stand in column `c` of `row`. Both count from 0.
    pub(crate) fn open_in_row(&self, row: usize) -> u32 {
        self.open[row]
    }

    /// The board of this size that has these open squares and no queens, if they fit it.
    pub(crate) fn with_rows(&self, rows: &[u32]) -> Option<Self> {
        let all = bits::lowest(self.size);
        let fits = rows.len() == self.size && rows.iter().all(|row| row & !all == 0);
        let open: Rows = std::array::from_fn(|row| rows.get(row).copied().unwrap_or(0));
        let blocked = std::array::from_fn(|row| rows.get(row).map_or(0, |open| all & !open));
        fits.then_some(Self { size: self.size, queens: [0; MAX_SIZE], blocked, open })
    }

    /// The same open squares, without what closed the others.
    pub(crate) fn bare(&self) -> Self {
        self.with_rows(&self.open[..self.size]).unwrap_or_else(|| self.clone())
    }

    /// A queen closes every square that it attacks, which leaves it alone in its row.
    fn with_open_squares(mut self) -> Self {
        let all = bits::lowest(self.size);
        for (row, open) in (1..).zip(&mut self.open[..self.size]) {
            *open =
                squares(&self.queens).fold(all & !self.blocked[row as usize - 1], |open, queen| {
                    let (own, distance) = (1 << (queen.column - 1), queen.row.abs_diff(row));
                    open & if distance == 0 {
                        own
                    } else {
                        !(own | own << distance | own >> distance)
                    }
                });
        }
        // A search might take years to reach a line that has no open square.
        let open = &mut self.open[..self.size];
        if open.contains(&0) || open.iter().fold(0, |columns, row| columns | row) != all {
            open.fill(0);
        }
        self
    }

    /// The same board with a share of its squares blocked at random, but not its corners.
    #[cfg(test)]
    pub(crate) fn thinned(&self, blocked: f64, random: &mut impl rand::RngExt) -> Self {
        let is_edge = |line: usize| line == 0 || line + 1 == self.size;
        let mut row = |row: usize| {
            let mut is_open =
                |column: &usize| is_edge(row) && is_edge(*column) || !random.random_bool(blocked);
            bits::from_members((0..self.size).filter(&mut is_open))
        };
        self.with_rows(&(0..self.size).map(&mut row).collect::<Vec<_>>()).unwrap()
    }
}

fn insert(rows: &mut Rows, square: Square) {
    rows[square.row as usize - 1] |= 1 << (square.column - 1);
}

fn squares(rows: &Rows) -> impl Iterator<Item = Square> {
    rows.iter().zip(1..).flat_map(|(&columns, row)| {
        bits::members(columns).map(move |column| Square::new(row, column as u32 + 1))
    })
}
