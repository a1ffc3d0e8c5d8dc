//! Other plain readings of an input. If one would make it all valid, it is never called invalid.

use anyhow::bail;
use nqueens::{Placement, Reading, Square};

/// Whether a placement is right when it is read in one other way.
type Rereading = fn(&Placement) -> bool;

const REREADINGS: [(Rereading, &str); 2] = [
    (
        is_flat_pairs,
        "these numbers are a solution as pairs of a row and a column; write each pair as (1,2)",
    ),
    (is_run_together, SIDE_BY_SIDE),
];
const SIDE_BY_SIDE: &str = "these are several solutions side by side; put them one below another";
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

/// Solutions side by side. However their lines were read, they give one row of each in turn.
#[derive(Default)]
struct Band {
    /// The queen's column in each such row that is not yet part of a solution.
    columns: Vec<u32>,
    is_ruled_out: bool,
}

impl Band {
    /// Far more than fit across a screen. It bounds the work on an input that is simply invalid.
    const MOST_ROWS: usize = 4096;

    fn add(&mut self, reading: &Reading, is_valid: bool, is_stated: bool) {
        let (side, queens) = (reading.placement.size(), reading.placement.queens());
        if self.is_ruled_out || is_valid && self.columns.is_empty() {
            return;
        } else if !reading.is_grid() {
            // Each solution runs down the page.
            self.columns.extend(as_written(reading));
            return self.take_solutions(side, is_stated.then_some(side));
        }
        // A grid that holds whole rows of smaller boards has one queen in each.
        let size = side * side / queens.len().max(1);
        self.is_ruled_out |= size * queens.len() != side * side || !side.is_multiple_of(size);
        for (row, queen) in queens.iter().enumerate() {
            let square = (queen.row as usize - 1) * side + queen.column as usize - 1;
            self.is_ruled_out |= square / size != row;
            self.columns.push((square % size) as u32 + 1);
            if self.columns.len().is_multiple_of(side) {
                let expected = if is_stated { side } else { size };
                self.take_solutions(self.columns.len() / size, Some(expected));
            }
        }
    }

    /// Empties the band if it is so many solutions `across`.
    fn take_solutions(&mut self, across: usize, size: Option<usize>) {
        let is_right = |first: usize| {
            let own = Vec::from_iter(self.columns.iter().copied().skip(first).step_by(across));
            size.is_none_or(|size| size == own.len()) && are_a_solution(&own)
        };
        if across > 1 && (0..across).all(is_right) {
            self.columns.clear();
        }
        self.is_ruled_out |= self.columns.len() > Self::MOST_ROWS;
    }
}

impl Doubts {
    /// If its size `is_stated`, no reading that would change that size is in doubt.
    pub fn add(&mut self, reading: Reading, is_valid: bool, is_stated: bool) {
        self.band.add(&reading, is_valid, is_stated);
        let line = reading.line;
        if self.first_line.is_some() {
            self.opening_number = self.opening_number.filter(|_| is_valid);
            self.following += 1;
        } else {
            self.first_line = Some(line);
            self.opening_number = as_written(&reading)
                .try_fold(0u64, |number, digit| number.checked_mul(10)?.checked_add(digit.into()));
        }
        let placement = reading.placement;
        self.first_invalid = self.first_invalid.or((!is_valid).then_some(line));
        for (is_ruled_out, (is_right, _)) in self.is_ruled_out.iter_mut().zip(REREADINGS) {
            *is_ruled_out = *is_ruled_out || is_stated || !is_right(&placement);
        }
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
        } else if self.band.columns.is_empty() && !self.band.is_ruled_out {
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

/// The columns count from 0 if one of them is 0.
fn are_a_solution(columns: &[u32]) -> bool {
    let shift = u32::from(columns.contains(&0));
    is_solution(columns.len(), (1..).zip(columns).map(|(row, &at)| Square::new(row, at + shift)))
}

fn as_written(reading: &Reading) -> impl Iterator<Item = u32> {
    reading.placement.columns().map(|column| column - u32::from(reading.counts_from_zero()))
}

fn is_flat_pairs(list: &Placement) -> bool {
    let numbers = Vec::from_iter(list.columns());
    let (pairs, rest) = numbers.as_chunks();
    rest.is_empty()
        && is_solution(pairs.len(), pairs.iter().map(|&[row, column]| Square::new(row, column)))
}

/// As `nqueens check $(nqueens list 4)` gives them.
fn is_run_together(list: &Placement) -> bool {
    let numbers = Vec::from_iter(list.columns());
    let size = numbers.iter().max().map_or(1, |&highest| highest as usize);
    size < numbers.len() && numbers.chunks(size).all(|it| it.len() == size && are_a_solution(it))
}

fn are_rows_and_columns(rows: &Placement, columns: &Placement) -> bool {
    let queens =
        rows.columns().zip(columns.columns()).map(|(row, column)| Square::new(row, column));
    rows.size() == columns.size() && is_solution(rows.size(), queens)
}
