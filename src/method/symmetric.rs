//! Counting the solutions that a half turn or a quarter turn leaves unchanged.
//!
//! Queens are placed a whole orbit at a time. Since the placement so far is symmetric, an
//! orbit fits wherever its first queen does and its own queens are at peace.

use crate::board::{Board, bits};
use crate::search::{CancelToken, Stopped};

/// Orbits placed to make a task. It gives about n³ / 2 tasks.
const TASK_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Half,
    Quarter,
}

/// The lines that some queens take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taken {
    rows: u32,
    columns: u32,
    /// Square (r, c) is on bit `c + r`.
    rising: u64,
    /// Square (r, c) is on bit `c + 31 - r`.
    falling: u64,
}

impl Taken {
    fn with(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }

    fn attacked_in(self, row: usize) -> u32 {
        self.columns | (self.rising >> row | self.falling >> (31 - row)) as u32
    }

    /// These and one more queen, if it is not attacked.
    fn with_queen(self, (row, column): (usize, usize)) -> Option<Self> {
        let queen = Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (column + row),
            falling: 1 << (column + 31 - row),
        };
        ((self.rows >> row | self.attacked_in(row) >> column) & 1 == 0).then_some(self.with(queen))
    }
}

pub(crate) struct SymmetricSearch {
    size: usize,
    /// By row and column; empty where the orbit attacks itself.
    orbits: Vec<[Taken; 32]>,
    /// The columns of each row whose orbit is at peace.
    open: Vec<u32>,
    lacks_its_centre: bool,
}

impl SymmetricSearch {
    /// The board has all eight symmetries.
    pub(crate) fn new(board: &Board, turn: Turn) -> Self {
        let size = board.size();
        let (mut orbits, mut open) = (vec![[Taken::default(); 32]; size], vec![0; size]);
        for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
            let (far_row, far_column) = (size - 1 - row, size - 1 - column);
            let squares =
                [(row, column), (far_row, far_column), (column, far_row), (far_column, row)];
            let queens = if turn == Turn::Half { 2 } else { 4 };
            if let Some(orbit) =
                squares.into_iter().take(queens).try_fold(Taken::default(), Taken::with_queen)
            {
                orbits[row][column] = orbit;
                open[row] |= board.open_in_row(row) & 1 << column;
            }
        }
        let lacks_its_centre = size % 2 == 1 && board.open_in_row(size / 2) >> (size / 2) & 1 == 0;
        Self { size, orbits, open, lacks_its_centre }
    }

    /// The placements with one more orbit, or `None` if every row has its queen.
    fn children(&self, taken: Taken) -> Option<impl Iterator<Item = Taken>> {
        // The free row nearest above the centre: central queens attack most.
        let row = (bits::lowest(self.size / 2) & !taken.rows).checked_ilog2()? as usize;
        let orbits = &self.orbits[row];
        Some(
            bits::members(self.open[row] & !taken.attacked_in(row))
                .map(move |column| taken.with(orbits[column])),
        )
    }

    /// Independent placements to search from, each with the number of solutions that one of
    /// its own stands for.
    pub(crate) fn tasks(&self) -> Vec<(Taken, u128)> {
        // Any turn keeps the centre of an odd board in place, so a queen must stand there.
        if self.lacks_its_centre {
            return Vec::new();
        }
        let centre = (self.size % 2 == 1)
            .then(|| Taken::default().with_queen((self.size / 2, self.size / 2)));
        let start = centre.flatten().unwrap_or_default();
        let Some(first) = self.children(start) else { return vec![(start, 1)] };
        // Mirror images come in pairs, and the first orbit's own row tells them apart.
        let row = self.size / 2 - 1;
        let in_left_half =
            bits::len(self.open[row] & !start.attacked_in(row) & bits::lowest(self.size / 2));
        let mut tasks: Vec<Taken> = first.take(in_left_half).collect();
        for _ in 1..TASK_DEPTH {
            let deeper =
                |&task: &Taken| self.children(task).map_or_else(|| vec![task], Iterator::collect);
            tasks = tasks.iter().flat_map(deeper).collect();
        }
        tasks.into_iter().map(|task| (task, 2)).collect()
    }

    pub(crate) fn count(&self, taken: Taken, cancel: &CancelToken) -> Result<u64, Stopped> {
        let Some(children) = self.children(taken) else { return Ok(1) };
        cancel.check()?;
        children.map(|child| self.count(child, cancel)).sum()
    }
}
