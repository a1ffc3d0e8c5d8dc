//! Placements that are written queen by queen. The number of queens gives the board's size.

use super::reading::{Reading, Style};
use super::refusal::Result;
use crate::board::{MAX_PLACEMENT_SIZE, Square};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// Both numbers are the column.
    #[default]
    Column,
    Pair,
    /// A pair whose numbers need not count from the same base.
    Assignment,
    Chess,
}

#[derive(Default)]
pub(super) struct Queens {
    pub(super) form: Form,
    pub(super) line: usize,
    pub(super) numbers: Vec<[u32; 2]>,
    highest: [u32; 2],
    has_zero: [bool; 2],
}

impl Queens {
    pub(super) fn fill_a_board(&self) -> bool {
        let lines = |at: usize| self.highest[at] as usize + usize::from(self.has_zero[at]);
        self.numbers.len() >= lines(0).max(lines(1)).max(2)
    }

    /// Whether a number of this many `digits` goes on a placement that runs down the page.
    pub(super) fn run_down(&self, digits: usize, placements: usize) -> bool {
        let first = self.highest[0] as usize;
        let is_column = digits < 8 && first != digits && first > placements + 1;
        self.form == Form::Column && (self.numbers.len() > 1 || is_column)
    }

    /// Another form follows a whole placement or a number alone, or the first row comes again.
    pub(super) fn end_before(&self, form: Form, [row, column]: [u32; 2]) -> bool {
        let is_again = form != Form::Column && self.numbers.len() > 3 && self.numbers[0][0] == row;
        self.fill_a_board() && (is_again && column <= self.highest[1] || form != self.form)
            || form != self.form && self.form == Form::Column && self.numbers.len() == 1
    }

    pub(super) fn add(&mut self, form: Form, line: usize, pair: [u32; 2]) -> Result {
        if self.numbers.is_empty() {
            (self.form, self.line) = (form, line);
        } else if form != self.form || self.numbers.len() == MAX_PLACEMENT_SIZE {
            refuse!(line, "this queen is not written like the one before it, or is one too many");
        }
        self.numbers.push(pair);
        self.highest = [0, 1].map(|at| self.highest[at].max(pair[at]));
        self.has_zero = [0, 1].map(|at| self.has_zero[at] || pair[at] == 0);
        Ok(())
    }
}

pub(super) fn digits(word: &str) -> Vec<u32> {
    word.chars().filter_map(|digit| digit.to_digit(10)).collect()
}

pub(super) fn from_columns(columns: &[u32], line: usize) -> Result<Reading> {
    read(Form::Column, &Vec::from_iter(columns.iter().map(|&column| [column; 2])), line)
}

/// Numbers count from 0 if one of them is 0.
pub(super) fn read(form: Form, numbers: &[[u32; 2]], line: usize) -> Result<Reading> {
    let (size, mut queens) = (numbers.len(), Vec::with_capacity(numbers.len()));
    let has_zero = [0, 1].map(|place| numbers.iter().any(|pair| pair[place] == 0));
    let is_joint = form == Form::Pair && has_zero.contains(&true);
    let shifts = has_zero.map(|own| u32::from(form != Form::Chess && own || is_joint));
    for (row, &[one, other]) in (1..).zip(numbers) {
        let square = match form {
            Form::Column => Square::new(row, other + shifts[1]),
            Form::Chess => Square::from_chess(one, other, size),
            Form::Pair | Form::Assignment => Square::new(one + shifts[0], other + shifts[1]),
        };
        if !square.is_on(size) {
            let chess = || format!("{}{other}", char::from(b'a' + one as u8 - 1));
            let name = if form == Form::Chess { chess() } else { one.max(other).to_string() };
            let (first, last) = (1 - shifts[1], size as u32 - shifts[1]);
            refuse!(line, "{name} is off the board: {size} queens have lines {first} to {last}");
        }
        queens.push(square);
    }
    let style = [Style::FromOne, Style::FromZero][shifts[1] as usize];
    Reading::new(size, queens, line, if form == Form::Chess { Style::Chess } else { style })
}

pub(super) fn is_solution(reading: Result<Reading>, size: Option<usize>) -> bool {
    let is_sized = |found: usize| found > 1 && size.is_none_or(|size| size == found);
    reading.is_ok_and(|it| is_sized(it.placement.size()) && it.placement.is_solution())
}

/// Whether they are solutions that each run down the page. `across` is how many.
pub(super) fn run_down(numbers: &[u32], across: usize, size: Option<usize>) -> bool {
    let down = |first: usize| Vec::from_iter(numbers.iter().copied().skip(first).step_by(across));
    across > 1 && (0..across).all(|first| is_solution(from_columns(&down(first), 0), size))
}

/// Whether pairs that are no solution are two, side by side.
pub(super) fn are_two_solutions(pairs: &[[u32; 2]]) -> bool {
    let is_one = || is_solution(read(Form::Pair, pairs, 0), None);
    run_down(pairs.as_flattened(), 2, None) && !is_one()
}
