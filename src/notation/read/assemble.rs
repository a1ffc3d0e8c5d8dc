//! Grouping rows into placements.
//!
//! A row of many numbers is a placement, and a row of marks belongs to a grid. Shorter rows each
//! give one queen, and gather until a bracket closes, a heading comes, or they fill a board at a pause.

use super::grid::{self, MARK, Row};
use super::queens::{self, Form, Queens, from_columns};
use super::{Reading, Style};
use crate::error::Error;

pub(super) struct Assembler<'a> {
    is_board: bool,
    found: &'a mut dyn FnMut(Reading),
    placements: usize,
    skipped: Vec<usize>,
    grid: Vec<Row>,
    queens: Option<Queens>,
    /// Numbers on lines of their own that are not yet known to be a size or a count.
    alone: Vec<(usize, u32)>,
    /// `1 2 3 …`, which labels the columns if a grid of its size is beside it.
    axis: Option<Reading>,
    last_grid_size: Option<usize>,
    had_parenthesis: bool,
}

impl<'a> Assembler<'a> {
    pub(super) fn new(is_board: bool, found: &'a mut dyn FnMut(Reading)) -> Self {
        let (skipped, grid, alone) = Default::default();
        Self {
            is_board,
            found,
            placements: 0,
            skipped,
            grid,
            queens: None,
            alone,
            axis: None,
            last_grid_size: None,
            had_parenthesis: false,
        }
    }

    pub(super) fn row(&mut self, mut row: Row) -> Result<(), Error> {
        // A short number alone may be a count, or one column of a placement that runs down the page.
        let is_column = self.queens.as_ref().is_some_and(|queens| {
            queens.form == Form::Column && queens.numbers.len() > 1 || queens.range.1 > 99
        });
        let is_run = row.digits.len() > 3
            || row.digits.first() == Some(&0)
            || self.is_board
            || !self.grid.is_empty();
        if row.items.len() == 1
            && !row.digits.is_empty()
            && is_run
            && !is_column
            && (row.items[0] as usize != self.placements || row.items[0] < 1000)
        {
            row.items = std::mem::take(&mut row.digits);
        }
        let (line, items, wrap) = (row.line, &row.items[..], row.on_first_line);
        self.had_parenthesis = row.bracket == '(';
        let are_cells = |items: &[u32]| items.iter().all(|&item| item < 2);
        let is_labelled = items.len() > 4
            && (are_cells(&items[1..])
                || !self.grid.is_empty() && are_cells(&items[1..items.len() - 1]));
        match *items {
            _ if items.iter().any(|&item| item >= MARK) || is_labelled => self.grid_row(row),
            _ if are_cells(items) && (self.is_board || items.len() > 2) => self.grid_row(row),
            [column] => self.queen(Form::Column, line, [column; 2]),
            [one, other] if row.bracket == '«' => self.queen(Form::Assignment, line, [one, other]),
            [one, other] => self.queen(Form::Pair, line, [one, other]),
            // In one bracket, MATLAB has a row a line, and NumPy one row over many lines.
            _ if wrap > 3
                && items.len().is_multiple_of(wrap)
                && items.iter().all(|&item| item as usize <= wrap) =>
            {
                items
                    .chunks(wrap)
                    .zip(line..)
                    .try_for_each(|(columns, line)| self.whole(from_columns(columns, line)?))
            }
            _ => self.whole(from_columns(items, line)?),
        }
    }

    fn grid_row(&mut self, row: Row) -> Result<(), Error> {
        self.end_queens()?;
        let (line, found) = (row.line, row.items.len());
        if let Some(expected) =
            self.grid.first().map(|first| first.items.len()).filter(|&it| it != found)
        {
            refuse!(line, "this row has {found} squares, but the grid's first has {expected}");
        } else if found == 1 && self.placements > 0 {
            refuse!(line, "this row has one square; mark the open squares with .");
        }
        // A row with about as many queens as its length's root is a whole board.
        let (side, like_first) =
            (found.isqrt(), row.items.iter().filter(|&&item| item == row.items[0]).count());
        let is_flat = side > 3
            && side * side == found
            && like_first.min(found - like_first).abs_diff(side) < 2;
        let is_flat = is_flat
            && self.grid.is_empty()
            && !self.is_board
            && row.items.iter().all(|&item| item < 2);
        self.grid.push(row);
        if is_flat || self.grid.len() >= grid::size(&self.grid) { self.end_grid() } else { Ok(()) }
    }

    fn end_grid(&mut self) -> Result<(), Error> {
        let rows = std::mem::take(&mut self.grid);
        let reading = match &rows[..] {
            [] => return Ok(()),
            [Row { items, line, .. }]
                if !self.is_board
                    && items.len() >= 9
                    && items.len().isqrt().pow(2) == items.len() =>
            {
                let row =
                    |items: &[u32]| Row { items: items.to_vec(), line: *line, ..Row::default() };
                grid::read(&Vec::from_iter(items.chunks(items.len().isqrt()).map(row)), false)
            }
            [Row { items, line, .. }]
                if !self.is_board && items.iter().all(|&item| item < MARK) =>
            {
                from_columns(items, *line)
            }
            _ => grid::read(&rows, self.is_board),
        };
        self.whole(reading?)
    }

    /// How many have gathered.
    pub(super) fn queens(&self) -> usize {
        self.queens.as_ref().map_or(0, |queens| queens.numbers.len())
    }

    pub(super) fn queen(
        &mut self,
        form: Form,
        line: usize,
        numbers @ [one, other]: [u32; 2],
    ) -> Result<(), Error> {
        self.end_grid()?;
        match &self.queens {
            Some(queens)
                if queens.form != form
                    && queens.form == Form::Column
                    && queens.numbers.len() == 1 =>
            {
                self.end_queens()?
            }
            Some(queens)
                if queens.form != form && form == Form::Column && queens.fill_a_board() =>
            {
                self.end_queens()?
            }
            Some(queens) if queens.form != form => {
                refuse!(line, "this queen is not written like the one before it")
            }
            _ => {}
        }
        let queens = self.queens.get_or_insert(Queens {
            form,
            line,
            numbers: Vec::new(),
            range: (one, one),
        });
        queens.numbers.push(numbers);
        queens.range = (queens.range.0.min(one).min(other), queens.range.1.max(one).max(other));
        if queens.numbers.len() > crate::board::MAX_PLACEMENT_SIZE {
            self.end_queens()
        } else {
            Ok(())
        }
    }

    pub(super) fn pause(&mut self, rule: Option<usize>, may_end: bool) -> Result<(), Error> {
        self.skipped.extend(rule.filter(|_| self.grid.is_empty()));
        if may_end && self.queens.as_ref().is_some_and(Queens::fill_a_board) {
            self.end_queens()
        } else {
            Ok(())
        }
    }

    pub(super) fn skip(&mut self, line: usize) -> Result<(), Error> {
        self.skipped.push(line);
        self.end_grid().and_then(|()| self.end_queens())
    }

    pub(super) fn end_queens(&mut self) -> Result<(), Error> {
        let Some(Queens { form, line, numbers, .. }) = self.queens.take() else { return Ok(()) };
        match (form, &numbers[..]) {
            (Form::Column, &[[number @ (2..), _]]) => {
                self.alone.extend(
                    (!(self.placements..self.placements + 2).contains(&(number as usize)))
                        .then_some((line, number)),
                );
                self.skipped.push(line);
                Ok(())
            }
            // Two numbers alone are two columns, unless they are the one square of n = 1.
            (Form::Pair, &[columns])
                if !self.had_parenthesis || ![[0, 0], [1, 1]].contains(&columns) =>
            {
                self.whole(from_columns(&columns, line)?)
            }
            _ => self.whole(queens::read(form, &numbers, line)?),
        }
    }

    pub(super) fn whole(&mut self, reading: Reading) -> Result<(), Error> {
        self.end_grid().and_then(|()| self.end_queens())?;
        let (size, is_grid) = (reading.placement.size(), reading.style == Style::Grid);
        self.alone.pop_if(|&mut (_, number)| number as usize == size);
        match self.axis.take() {
            Some(axis) if is_grid && axis.placement.size() == size => self.skipped.push(axis.line),
            axis => axis.into_iter().for_each(|axis| self.emit(axis)),
        }
        let is_axis = size > 2
            && matches!(reading.style, Style::FromOne | Style::FromZero)
            && reading.placement.columns().eq(1..=size as u32);
        match std::mem::replace(&mut self.last_grid_size, is_grid.then_some(size)) {
            last if is_axis && last == Some(size) => self.skipped.push(reading.line),
            _ if is_axis => self.axis = Some(reading),
            _ => self.emit(reading),
        }
        Ok(())
    }

    fn emit(&mut self, reading: Reading) {
        self.placements += 1;
        (self.found)(reading);
    }

    /// The lines that were skipped, if there was a placement.
    pub(super) fn finish(mut self) -> Result<Option<Vec<usize>>, Error> {
        self.end_grid().and_then(|()| self.end_queens())?;
        self.axis.take().into_iter().for_each(|axis| self.emit(axis));
        match self.alone.iter().find(|(_, number)| *number as usize != self.placements) {
            Some(&(line, number)) if self.placements == 0 => {
                self.skipped.retain(|&skipped| skipped != line);
                let digits = Vec::from_iter(
                    number.to_string().chars().filter_map(|digit| digit.to_digit(10)),
                );
                self.emit(from_columns(&digits, line)?);
            }
            Some(&(line, number)) => {
                refuse!(line, "{number} stands alone, and is no size, count or whole placement")
            }
            None => {}
        }
        self.skipped.sort_unstable();
        self.skipped.dedup();
        Ok((self.placements > 0).then_some(self.skipped))
    }
}
