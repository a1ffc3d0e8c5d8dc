//! Grouping rows into placements.
//!
//! A row of many numbers is a placement, and a row of marks belongs to a grid. Shorter rows each
//! give one queen, and gather until a bracket closes, a heading comes, or they fill a board at a pause.

use std::collections::BTreeSet;
use std::mem::take;

use super::grid::{self, MARK, Row};
use super::queens::{self, Form, Queens, digits, from_columns};
use super::reading::Reading;
use super::refusal::Result;
use crate::board::Published;
use crate::error::Error;

#[derive(Default)]
pub(super) struct Assembler<'a> {
    pub(super) is_board: bool,
    pub(super) found: Option<&'a mut dyn FnMut(Reading)>,
    placements: usize,
    pub(super) skipped: Vec<usize>,
    /// Why the first heading is no data, in case there is nothing else.
    pub(super) first_heading: Option<Error>,
    pub(super) grid: Vec<Row>,
    pub(super) queens: Queens,
    /// Numbers on lines of their own that are not yet known to be a size or a count.
    alone: Vec<(usize, u32)>,
    /// `1 2 3 …`, which labels the columns if a grid of its size is beside it.
    axis: Option<Reading>,
    was_bracketed: bool,
    /// The last placement's size, and whether it was a grid.
    last: (usize, bool),
    pub(super) stated_size: Option<usize>,
}

impl Assembler<'_> {
    pub(super) fn row(&mut self, mut row: Row) -> Result {
        // A number alone may be a count, or one column of a placement that runs down the page.
        if let [number] = row.items[..] {
            let total = Published::for_size(self.last.0).map(|all| all.solutions);
            if number > 999 && total == Some(number.into()) && self.queens.numbers.is_empty() {
                return self.skip(row.line);
            }
            let is_count = number > 999 && number as usize == self.placements;
            let in_grid = self.is_board || !self.grid.is_empty() || row.first_word.starts_with('0');
            let is_run = row.first_word.len() > if in_grid { 1 } else { 3 };
            if is_run && !is_count && !self.queens.run_down(row.first_word.len(), self.placements) {
                row.items = digits(&row.first_word);
            }
        }
        let (line, items, wrap) = (row.line, &row.items[..], row.on_first_line);
        self.was_bracketed = row.bracket != char::default();
        let are_cells = |items: &[u32]| items.iter().all(|&item| item < 2);
        let labelled = 1..items.len() - usize::from(!self.grid.is_empty());
        let is_labelled = items.len() > 4 && are_cells(&items[labelled]);
        // In one bracket, MATLAB has a row a line, and NumPy one row over many lines.
        let is_table = wrap > 3 && items.iter().all(|&item| item as usize <= wrap);
        let expects_cells = self.is_board || !self.grid.is_empty() || items.len() > 2;
        match *items {
            [one, other] if row.bracket == '«' => self.queen(Form::Assignment, line, [one, other]),
            _ if is_labelled || items.iter().any(|&item| item >= MARK) => self.grid_row(row),
            _ if expects_cells && are_cells(items) => self.grid_row(row),
            [column] => self.queen(Form::Column, line, [column; 2]),
            [one, other] => self.queen(Form::Pair, line, [one, other]),
            _ => (items.chunks(if is_table { wrap } else { items.len() }).zip(line..))
                .try_for_each(|(columns, line)| self.whole(from_columns(columns, line)?)),
        }
    }

    fn grid_row(&mut self, row: Row) -> Result {
        self.end_queens()?;
        let (line, found) = (row.line, row.items.len());
        let expected = self.grid.first().map_or(found, |first| first.items.len());
        if found != expected {
            refuse!(line, "this row has {found} squares, but the grid's first has {expected}");
        } else if found == 1 && self.placements > 0 {
            refuse!(line, "this row has one square; mark the open squares with .");
        }
        // A row with about as many queens as its length's root is a whole board.
        let ones = row.items.iter().filter(|&&item| item == 1).count();
        let is_flat = !self.is_board && ones > 2 && ones.abs_diff(found.isqrt()) < 2;
        let is_flat = is_flat && self.grid.is_empty() && row.folded().is_some();
        self.grid.push(row);
        if is_flat || self.grid.len() >= grid::size(&self.grid) { self.end_grid() } else { Ok(()) }
    }

    fn end_grid(&mut self) -> Result {
        match &take(&mut self.grid)[..] {
            [] => Ok(()),
            [row] if !self.is_board => self.whole(row.read_alone()?),
            rows => self.whole(grid::read(rows, self.is_board)?),
        }
    }

    pub(super) fn queen(&mut self, form: Form, line: usize, numbers: [u32; 2]) -> Result {
        self.end_grid()?;
        if self.queens.end_before(form, numbers) {
            self.end_queens()?;
        }
        self.queens.add(form, line, numbers)
    }

    pub(super) fn end_queens(&mut self) -> Result {
        let Queens { form, line, numbers, .. } = take(&mut self.queens);
        match (form, &numbers[..]) {
            (_, []) => Ok(()),
            (Form::Column, &[[number @ (2..), _]]) => {
                let is_count = (self.placements..=self.placements + 1).contains(&(number as usize));
                self.alone.extend((!is_count).then_some((line, number)));
                self.skip(line)
            }
            // Such as Q(8) = 92.
            (Form::Assignment, &[[row, _]]) if row > 1 => self.skip(line),
            (Form::Pair, [columns]) => self.whole(from_columns(columns, line)?),
            (Form::Pair, pairs) if !self.was_bracketed && queens::are_two_solutions(pairs) => {
                refuse!(line, "these are two solutions side by side; put them one below another")
            }
            _ => self.whole(queens::read(form, &numbers, line)?),
        }
    }

    pub(super) fn skip(&mut self, line: usize) -> Result {
        self.skipped.push(line);
        self.end_grid().and_then(|()| self.end_queens())
    }

    pub(super) fn whole(&mut self, reading: Reading) -> Result {
        self.end_grid().and_then(|()| self.end_queens())?;
        let (size, is_grid) = (reading.placement.size(), reading.is_grid());
        if let Some(stated) = self.stated_size.filter(|it| ![size, size * size].contains(it)) {
            refuse!(reading.line, "n is given as {stated}, but this placement has n = {size}");
        }
        self.alone.pop_if(|&mut (_, number)| number as usize == size);
        match self.axis.take() {
            Some(axis) if is_grid && axis.placement.size() == size => self.skipped.push(axis.line),
            axis => self.emit(axis),
        }
        let is_axis = size > 2 && !is_grid && !self.was_bracketed;
        let is_axis = is_axis && reading.placement.columns().eq(1..=size as u32);
        match std::mem::replace(&mut self.last, (size, is_grid)) {
            last if is_axis && last == (size, true) => self.skipped.push(reading.line),
            _ if is_axis => self.axis = Some(reading),
            _ => self.emit(Some(reading)),
        }
        Ok(())
    }

    fn emit(&mut self, reading: Option<Reading>) {
        self.placements += usize::from(reading.is_some());
        self.found.iter_mut().zip(reading).for_each(|(found, reading)| found(reading));
    }

    /// Returns the lines that were skipped.
    pub(super) fn finish(mut self) -> Result<Vec<usize>> {
        self.end_grid().and_then(|()| self.end_queens())?;
        let mut last = self.axis.take();
        let placements = self.placements + usize::from(last.is_some());
        for &(line, number) in self.alone.iter().filter(|alone| alone.1 as usize != placements) {
            if placements > 0 || last.is_some() {
                refuse!(line, "{number} stands alone, and is no size, count or whole placement");
            }
            self.skipped.retain(|&skipped| skipped != line);
            last = Some(from_columns(&digits(&number.to_string()), line)?);
        }
        self.emit(last);
        match (self.placements, self.first_heading) {
            (0, Some(error)) => Err(error),
            (0, None) => refuse!(1, "there is nothing to read; give a placement or a board"),
            _ => Ok(Vec::from_iter(BTreeSet::from_iter(self.skipped))),
        }
    }
}
