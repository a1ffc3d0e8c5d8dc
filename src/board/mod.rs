//! What is counted: a square board, and sets of its lines.

pub(crate) mod bits;

use crate::Error;

/// The largest board that can be counted: a row must fit a 32-bit mask.
pub const MAX_SIZE: usize = 32;

/// A board, as the squares of each row on which a queen may stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    size: usize,
    open: [u32; MAX_SIZE],
}

impl Board {
    pub(crate) fn new(size: usize) -> Result<Self, Error> {
        if size > MAX_SIZE {
            return Err(Error::BoardTooLarge { size, limit: MAX_SIZE });
        }
        let open = std::array::from_fn(|row| if row < size { bits::lowest(size) } else { 0 });
        Ok(Self { size, open })
    }

    /// The same board with these open squares, if they fit it.
    pub(crate) fn with_rows(mut self, rows: &[u32]) -> Option<Self> {
        let fits =
            rows.len() == self.size && rows.iter().all(|row| row & !bits::lowest(self.size) == 0);
        fits.then(|| self.open[..self.size].copy_from_slice(rows))?;
        Some(self)
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// The same board with a share of its squares blocked at random, but not its corners.
    #[cfg(test)]
    pub(crate) fn thinned(mut self, blocked: f64, random: &mut impl rand::RngExt) -> Self {
        let edge = |line: usize| line == 0 || line + 1 == self.size;
        let squares =
            (0..self.size).flat_map(|row| (0..self.size).map(move |column| (row, column)));
        for (row, column) in squares.filter(|&(row, column)| !(edge(row) && edge(column))) {
            self.open[row] &= !(u32::from(random.random_bool(blocked)) << column);
        }
        self
    }

    /// Whether a queen may stand on every square.
    pub(crate) fn is_open(&self) -> bool {
        self.open[..self.size].iter().all(|&row| row == bits::lowest(self.size))
    }

    /// Bit `c` is set if a queen may stand in column `c` of `row`. Both count from 0.
    pub(crate) fn open_in_row(&self, row: usize) -> u32 {
        self.open[row]
    }
}
