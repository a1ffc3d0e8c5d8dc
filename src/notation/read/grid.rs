//! Boards that are written square by square.

use super::super::write::GRID_LIMIT;
use super::{Reading, Style, unreadable};
use crate::Error;
use crate::board::placement::Crowds;
use crate::board::{Placement, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Open,
    Queen,
    Blocked,
    /// An attacked square, or in a grid with no other mark a queen.
    Cross,
}

impl Cell {
    pub(super) fn of(letter: char) -> Option<Self> {
        match letter {
            '.' | '_' | '-' | '0' | '·' | '–' => Some(Self::Open),
            'Q' | 'q' | '1' | '♛' | '♕' => Some(Self::Queen),
            '#' => Some(Self::Blocked),
            'x' | 'X' | '×' => Some(Self::Cross),
            _ => None,
        }
    }
}

/// The rows so far of one grid. Its first row gives its size.
pub(super) struct Grid {
    pub(super) size: usize,
    /// The line of each row.
    lines: Vec<usize>,
    cells: Vec<Cell>,
}

impl Grid {
    pub(super) fn new(size: usize, line: usize) -> Result<Self, Error> {
        if size > GRID_LIMIT {
            return Err(unreadable(
                line,
                format_args!("a grid may have at most {GRID_LIMIT} squares a row"),
            ));
        }
        Ok(Self { size, lines: Vec::new(), cells: Vec::new() })
    }

    pub(super) fn add_row(&mut self, cells: &[Cell], line: usize) -> Result<(), Error> {
        if cells.len() != self.size {
            let (found, expected) = (cells.len(), self.size);
            return Err(unreadable(
                line,
                format_args!("this row has {found} squares, but the grid's first has {expected}"),
            ));
        }
        self.lines.push(line);
        self.cells.extend(cells);
        Ok(())
    }

    pub(super) fn is_whole(&self) -> bool {
        self.lines.len() == self.size
    }

    /// The line and the cells of its row, if it has just one.
    pub(super) fn only_row(&self) -> Option<(usize, &[Cell])> {
        if let [line] = self.lines[..] { Some((line, &self.cells)) } else { None }
    }

    fn squares(&self, kind: Cell) -> Vec<Square> {
        let square =
            |at: usize| Square::new((at / self.size + 1) as u32, (at % self.size + 1) as u32);
        (0..self.cells.len()).filter(|&at| self.cells[at] == kind).map(square).collect()
    }

    pub(super) fn finish(self) -> Result<Reading, Error> {
        let (size, rows, line) = (self.size, self.lines.len(), self.lines[0]);
        if !self.is_whole() {
            let cause = format!(
                "the grid from line {line} ends here with {rows} of its {size} rows; a board is square"
            );
            return Err(unreadable(self.lines[rows - 1], cause));
        }
        let (queens, crosses, blocked) =
            (self.squares(Cell::Queen), self.squares(Cell::Cross), self.squares(Cell::Blocked));
        if queens.is_empty() && !crosses.is_empty() {
            return Ok(Reading {
                blocked,
                ..Reading::new(Placement::in_order(size, crosses), line, Style::Crosses)
            });
        }
        let placement = Placement::in_order(size, queens);
        let crowds = Crowds::of(&placement);
        if let Some(cross) = crosses.iter().find(|&&cross| crowds.through(cross) == 0) {
            let cause = format!(
                "x marks an attacked square, but no queen attacks {cross}; write # for a blocked one"
            );
            return Err(unreadable(self.lines[cross.row as usize - 1], cause));
        }
        Ok(Reading { blocked, ..Reading::new(placement, line, Style::Grid) })
    }
}
