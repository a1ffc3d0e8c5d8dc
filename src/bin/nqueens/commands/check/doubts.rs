//! Other plain readings of an input. If one would make it all valid, it is never called invalid.

use std::collections::BTreeMap;

use anyhow::bail;
use nqueens::{Placement, Reading, Square};

/// Whether a placement is right when it is read in one other way.
type Rereading = fn(&Placement) -> bool;

const REREADINGS: [(Rereading, &str); 2] = [
    (
        is_flat_pairs,
        "these numbers are a solution as pairs of a row and a column; write each pair as (1,2)",
    ),
    (is_side_by_side, SIDE_BY_SIDE),
];
const SIDE_BY_SIDE: &str = "these are several boards side by side; put them one below another";
const TWO_LISTS: &str = "this list and the next are a solution as its rows and its columns; give only the column of each row, in order";

#[derive(Default)]
pub struct Doubts {
    /// The line of the first placement, and of the first invalid one.
    first_line: Option<usize>,
    first_invalid: Option<usize>,
    /// Whether each rereading has failed on some placement.
    is_ruled_out: [bool; REREADINGS.len()],
    /// The first of two lists that may be rows and columns.
    rows: Option<Placement>,
    are_not_two_lists: bool,
    /// The first placement's digits as one number, while all that follow are valid.
    opening_number: Option<u64>,
    following: u64,
    band: Band,
}

/// Boards side by side, with no blanks within their rows. Those are read word by word, which deals
/// the boards' rows out in turn. It holds the placements that no such boards have yet explained.
#[derive(Default)]
struct Band {
    rows: usize,
    /// Each queen's row among all of those, from 0, and its column.
    queens: Vec<(usize, u32)>,
}

impl Band {
    /// Far more than fit across a screen. It bounds the work on an input that is simply invalid.
    const MOST_ROWS: usize = 4096;

    fn add(&mut self, placement: &Placement, is_valid: bool) {
        if is_valid && self.rows == 0 {
            return;
        }
        let (size, first_row) = (placement.size().max(1), self.rows);
        self.rows += size;
        if self.rows > Self::MOST_ROWS {
            return;
        }
        let queens = placement.queens().iter();
        self.queens.extend(queens.map(|it| (first_row + it.row as usize - 1, it.column)));
        let across = self.rows / size;
        let is_right = |board: usize| {
            let own = self.queens.iter().filter(|(row, _)| row % across == board);
            is_solution(size, own.map(|&(row, at)| Square::new((row / across) as u32 + 1, at)))
        };
        if across > 1 && (0..across).all(is_right) {
            *self = Self::default();
        }
    }
}

impl Doubts {
    /// If its size `is_stated`, no reading that would change that size is in doubt.
    pub fn add(&mut self, reading: Reading, is_valid: bool, is_stated: bool) {
        let base = u32::from(reading.counts_from_zero());
        let Reading { placement, line, .. } = reading;
        if self.first_line.is_some() {
            self.opening_number = self.opening_number.filter(|_| is_valid);
            self.following += 1;
        } else {
            self.first_line = Some(line);
            self.opening_number = placement.columns().try_fold(0u64, |number, column| {
                number.checked_mul(10)?.checked_add((column - base).into())
            });
        }
        self.first_invalid = self.first_invalid.or((!is_valid).then_some(line));
        for (is_ruled_out, (is_right, _)) in self.is_ruled_out.iter_mut().zip(REREADINGS) {
            *is_ruled_out = *is_ruled_out || is_stated || !is_right(&placement);
        }
        self.band.add(&placement, is_valid);
        match self.rows.take() {
            Some(rows) => self.are_not_two_lists |= !are_rows_and_columns(&rows, &placement),
            None => self.rows = Some(placement).filter(|_| !self.are_not_two_lists),
        }
    }

    pub fn finish(self) -> anyhow::Result<()> {
        let Some((first_line, line)) = self.first_line.zip(self.first_invalid) else {
            return Ok(());
        };
        if let Some(((_, cause), _)) =
            REREADINGS.iter().zip(self.is_ruled_out).find(|&(_, is_ruled_out)| !is_ruled_out)
        {
            bail!("line {line}: {cause}");
        } else if self.band.rows == 0 {
            bail!("line {line}: {SIDE_BY_SIDE}");
        } else if !self.are_not_two_lists && self.rows.is_none() {
            bail!("line {first_line}: {TWO_LISTS}");
        } else if self.following > 0 && self.opening_number == Some(self.following) {
            bail!(
                "line {line}: this may be the number of placements; give it a label, such as 'Total:'"
            );
        }
        Ok(())
    }
}

/// No board below n = 4 has a solution worth a doubt.
fn is_solution(size: usize, queens: impl Iterator<Item = Square>) -> bool {
    size >= 4 && Placement::new(size, queens).is_ok_and(|placement| placement.is_solution())
}

fn is_flat_pairs(list: &Placement) -> bool {
    let numbers = Vec::from_iter(list.columns());
    let (pairs, rest) = numbers.as_chunks();
    rest.is_empty()
        && is_solution(pairs.len(), pairs.iter().map(|&[row, column]| Square::new(row, column)))
}

/// Boards in rows and columns that happen to make a square.
fn is_side_by_side(grid: &Placement) -> bool {
    let across = grid.queens().len() / grid.size().max(1);
    let size = grid.size() / across.max(1);
    let mut boards: BTreeMap<[u32; 2], Vec<Square>> = BTreeMap::new();
    for queen in grid.queens().iter().filter(|_| across > 1 && size > 0) {
        let [row, column] = [queen.row - 1, queen.column - 1]
            .map(|line| (line / size as u32, line % size as u32 + 1));
        boards.entry([row.0, column.0]).or_default().push(Square::new(row.1, column.1));
    }
    !boards.is_empty() && boards.into_values().all(|queens| is_solution(size, queens.into_iter()))
}

fn are_rows_and_columns(rows: &Placement, columns: &Placement) -> bool {
    let queens =
        rows.columns().zip(columns.columns()).map(|(row, column)| Square::new(row, column));
    rows.size() == columns.size() && is_solution(rows.size(), queens)
}
