//! Grouping tokens into placements.
//!
//! Tokens form *rows*, which end at a bracket, or at a line's end outside one. A row of many
//! numbers is a placement, and a row of cells belongs to a grid. Shorter rows each give one
//! queen, and gather until a bracket closes or they fill a board at a natural pause.

use super::grid::{Cell, Grid};
use super::numbers::{digits, from_chess, from_columns, from_pairs};
use super::tokens::{Token, chess_squares, value};
use super::{Reading, unreadable};
use crate::Error;
use crate::board::MAX_PLACEMENT_SIZE;

pub(super) type Found<'a> = dyn FnMut(Reading) -> Result<(), Error> + 'a;

/// A list of matrices in an object in a list has five.
const DEEPEST_NESTING: usize = 8;

/// How queens that come one at a time are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Column,
    Pair,
    Chess,
}

/// Queens as they were written: the first number, and the second.
struct Queens {
    form: Form,
    line: usize,
    numbers: Vec<(u32, u32)>,
    lowest: u32,
    highest: u32,
}

#[derive(Default)]
struct Row {
    line: usize,
    numbers: Vec<u32>,
    /// As far as every token so far could be a cell.
    cells: Vec<Cell>,
    has_marks: bool,
    /// The first number as it was written.
    first_word: String,
}

pub(super) struct Assembler<'a, 'b> {
    only_grids: bool,
    found: &'a mut Found<'b>,
    placements: usize,
    /// The n that the input has stated for the next placement.
    pub(super) stated_size: Option<usize>,
    /// For each open bracket, whether another has opened within it.
    brackets: Vec<bool>,
    last_was_parenthesis: bool,
    line: usize,
    row: Row,
    grid: Option<Grid>,
    /// Whether the grid so far is only the numbers 0 and 1.
    grid_is_numbers: bool,
    queens: Option<Queens>,
}

impl<'a, 'b> Assembler<'a, 'b> {
    pub(super) fn new(only_grids: bool, found: &'a mut Found<'b>) -> Self {
        Self {
            only_grids,
            found,
            placements: 0,
            stated_size: None,
            brackets: Vec::new(),
            last_was_parenthesis: false,
            line: 0,
            row: Row::default(),
            grid: None,
            grid_is_numbers: false,
            queens: None,
        }
    }

    pub(super) fn line<'t>(
        &mut self,
        number: usize,
        tokens: impl Iterator<Item = Token<'t>>,
    ) -> Result<(), Error> {
        self.line = number;
        let queens_before = self.queens.as_ref().map_or(0, |queens| queens.numbers.len());
        for token in tokens {
            self.token(token)?;
        }
        // Within its innermost bracket, a row may go on over several lines.
        if self.brackets.last() != Some(&false) {
            self.end_row()?;
        }
        let has_many =
            self.queens.as_ref().is_some_and(|queens| queens.numbers.len() > queens_before + 1);
        if has_many { self.pause() } else { Ok(()) }
    }

    fn token(&mut self, token: Token<'_>) -> Result<(), Error> {
        match token {
            Token::Open(_) if self.brackets.len() == DEEPEST_NESTING => {
                return Err(unreadable(
                    self.line,
                    format_args!("brackets nest more than {DEEPEST_NESTING} deep"),
                ));
            }
            Token::Open(bracket) => {
                self.end_row()?;
                self.last_was_parenthesis = bracket == '(';
                self.brackets.fill(true);
                self.brackets.push(false);
            }
            Token::Close => {
                let is_outer = self
                    .brackets
                    .pop()
                    .ok_or_else(|| unreadable(self.line, "a bracket closes that was not opened"))?;
                let was_row = !self.row.numbers.is_empty();
                self.end_row()?;
                if is_outer || !was_row {
                    self.end_queens()?;
                }
            }
            Token::Number(word) => {
                if self.row.numbers.is_empty() {
                    self.row.first_word.push_str(&word[..word.len().min(MAX_PLACEMENT_SIZE + 1)]);
                }
                self.push(value(word), word.parse().ok().and_then(Cell::of))?;
            }
            Token::Cells(word) => {
                let is_row = word.chars().nth(1).is_some();
                if is_row {
                    self.end_row()?;
                }
                for cell in word.chars().map(Cell::of) {
                    self.row.has_marks = true;
                    self.push(0, cell)?;
                }
                if is_row {
                    self.end_row()?;
                }
            }
            Token::Chess(word) => {
                if !self.row.numbers.is_empty() {
                    return Err(unreadable(
                        self.line,
                        "chess squares are mixed with something else",
                    ));
                }
                for (file, rank, _) in chess_squares(word) {
                    self.add_queen(Form::Chess, self.line, (file, rank))?;
                }
            }
            Token::Unknown(_) => {}
        }
        Ok(())
    }

    fn push(&mut self, number: u32, cell: Option<Cell>) -> Result<(), Error> {
        if self.row.numbers.is_empty() {
            self.row.line = self.line;
        }
        Error::check_size(self.row.numbers.len() + 1, MAX_PLACEMENT_SIZE)
            .map_err(|error| unreadable(self.line, error))?;
        self.row.numbers.push(number);
        self.row.cells.extend(cell);
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Error> {
        let Row { line, mut numbers, mut cells, has_marks, first_word } =
            std::mem::take(&mut self.row);
        let is_column = self.queens.as_ref().is_some_and(|queens| queens.form == Form::Column);
        // A short number alone may be one column of a placement that runs down the page.
        let is_short = first_word.len() < 4
            && !first_word.starts_with('0')
            && !self.only_grids
            && self.grid.is_none();
        if numbers.len() == 1 && first_word.len() > 1 && !is_short && !is_column {
            numbers = digits(&first_word);
            cells = first_word.chars().filter_map(Cell::of).collect();
        }
        let all_cells = cells.len() == numbers.len();
        match numbers[..] {
            [] => Ok(()),
            _ if has_marks && !all_cells => {
                Err(unreadable(line, "a row of a grid has numbers other than 0 and 1"))
            }
            _ if has_marks || all_cells && (self.only_grids || cells.len() > 2) => {
                self.add_cells(&cells, line, !has_marks)
            }
            [column] => self.add_queen(Form::Column, line, (column, column)),
            [row, column] => self.add_queen(Form::Pair, line, (row, column)),
            _ => self.whole(from_columns(&numbers, line)?),
        }
    }

    fn add_cells(&mut self, cells: &[Cell], line: usize, is_numbers: bool) -> Result<(), Error> {
        self.end_queens()?;
        let mut grid = self.grid.take().map_or_else(|| Grid::new(cells.len(), line), Ok)?;
        grid.add_row(cells, line)?;
        self.grid_is_numbers = is_numbers;
        if grid.is_whole() {
            if grid.size == 1 && self.placements > 0 {
                return Err(unreadable(
                    line,
                    "this row has one square; mark the open squares with .",
                ));
            }
            return self.emit(grid.finish()?);
        }
        self.grid = Some(grid);
        Ok(())
    }

    fn end_grid(&mut self) -> Result<(), Error> {
        let Some(grid) = self.grid.take() else { return Ok(()) };
        let reading = match grid.only_row() {
            // A matrix or a grid on one line, as a command's arguments give it.
            Some((line, cells))
                if !self.only_grids
                    && cells.len() >= 9
                    && cells.len().isqrt().pow(2) == cells.len() =>
            {
                let mut square = Grid::new(cells.len().isqrt(), line)?;
                cells.chunks(square.size).try_for_each(|row| square.add_row(row, line))?;
                square.finish()
            }
            Some((line, cells)) if self.grid_is_numbers && !self.only_grids => from_columns(
                &cells.iter().map(|&cell| u32::from(cell == Cell::Queen)).collect::<Vec<u32>>(),
                line,
            ),
            _ => grid.finish(),
        };
        self.emit(reading?)
    }

    fn add_queen(
        &mut self,
        form: Form,
        line: usize,
        (one, other): (u32, u32),
    ) -> Result<(), Error> {
        self.end_grid()?;
        if self.queens.as_ref().is_some_and(|queens| queens.form != form) {
            return Err(unreadable(line, "this queen is not written like the one before it"));
        }
        let queens = self.queens.get_or_insert(Queens {
            form,
            line,
            numbers: Vec::new(),
            lowest: u32::MAX,
            highest: 0,
        });
        Error::check_size(queens.numbers.len() + 1, MAX_PLACEMENT_SIZE)
            .map_err(|error| unreadable(line, error))?;
        queens.numbers.push((one, other));
        (queens.lowest, queens.highest) =
            (queens.lowest.min(one).min(other), queens.highest.max(one).max(other));
        Ok(())
    }

    /// A blank line, or the end of a line of queens: they end here if they fill a board.
    pub(super) fn pause(&mut self) -> Result<(), Error> {
        let fills_board = |queens: &Queens| {
            queens.numbers.len() > 1
                && queens.numbers.len() >= queens.highest as usize + usize::from(queens.lowest == 0)
        };
        if self.brackets.is_empty() && self.queens.as_ref().is_some_and(fills_board) {
            self.end_queens()
        } else {
            Ok(())
        }
    }

    fn end_queens(&mut self) -> Result<(), Error> {
        let Some(Queens { form, line, numbers, .. }) = self.queens.take() else { return Ok(()) };
        let reading = match (form, &numbers[..]) {
            (Form::Column, &[(run @ 10.., _)]) => from_columns(&digits(&run.to_string()), line),
            (Form::Column, _) => {
                from_columns(&numbers.iter().map(|&(column, _)| column).collect::<Vec<u32>>(), line)
            }
            // Two numbers alone are two columns, unless they are `(1,1)`: the one square of n = 1.
            (Form::Pair, &[(one, other)])
                if !self.last_was_parenthesis || one != other || one > 1 =>
            {
                from_columns(&[one, other], line)
            }
            (Form::Pair, _) => from_pairs(&numbers, line),
            (Form::Chess, _) => from_chess(&numbers, line),
        };
        self.emit(reading?)
    }

    /// A placement that was read all at once.
    pub(super) fn whole(&mut self, reading: Reading) -> Result<(), Error> {
        self.end_grid()?;
        self.end_queens()?;
        self.emit(reading)
    }

    fn emit(&mut self, reading: Reading) -> Result<(), Error> {
        let size = reading.placement.size();
        if let Some(stated) = self.stated_size.take().filter(|&stated| stated != size) {
            return Err(unreadable(
                reading.line,
                format_args!("n is given as {stated}, but this placement has n = {size}"),
            ));
        }
        self.placements += 1;
        (self.found)(reading)
    }

    /// Returns the number of placements.
    pub(super) fn finish(mut self) -> Result<usize, Error> {
        if !self.brackets.is_empty() {
            return Err(unreadable(self.line, "the input ends with a bracket still open"));
        }
        self.end_grid()?;
        self.end_queens()?;
        Ok(self.placements)
    }
}
