//! Placements that are written queen by queen. The number of queens gives the board's size.

use super::{Reading, Style, unreadable};
use crate::board::{Placement, Square};
use crate::error::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Both numbers are the column.
    Column,
    Pair,
    /// A pair whose numbers need not count from the same base.
    Assignment,
    /// A file and a rank.
    Chess,
}

pub(super) struct Queens {
    pub(super) form: Form,
    pub(super) line: usize,
    pub(super) numbers: Vec<[u32; 2]>,
    /// The least and the greatest of them.
    pub(super) range: (u32, u32),
}

impl Queens {
    pub(super) fn fill_a_board(&self) -> bool {
        self.numbers.len() >= 2.max(self.range.1 as usize + usize::from(self.range.0 == 0))
    }
}

pub(super) fn from_columns(columns: &[u32], line: usize) -> Result<Reading, Error> {
    read(Form::Column, &Vec::from_iter(columns.iter().map(|&column| [column; 2])), line)
}

/// Numbers count from 0 if one of them is 0.
pub(super) fn read(form: Form, numbers: &[[u32; 2]], line: usize) -> Result<Reading, Error> {
    let (size, mut queens) = (numbers.len(), Vec::with_capacity(numbers.len()));
    let has_zero = [0, 1].map(|place| numbers.iter().any(|pair| pair[place] == 0));
    let shifts =
        has_zero.map(|own| u32::from(own || form == Form::Pair && has_zero.contains(&true)));
    for (row, &[one, other]) in (1..).zip(numbers) {
        let square = match form {
            Form::Column => Square::new(row, other + shifts[1]),
            Form::Chess => Square::from_chess(one, other, size),
            Form::Pair | Form::Assignment => Square::new(one + shifts[0], other + shifts[1]),
        };
        if !square.is_on(size) && form == Form::Chess {
            refuse!(
                line,
                "{}{other} is off the board: the number of queens gives n = {size}",
                char::from(b'a' + one as u8 - 1)
            );
        } else if !square.is_on(size) {
            let (number, shift) =
                if square.row as usize > size { (one, shifts[0]) } else { (other, shifts[1]) };
            let number = if number > 2_000_000_000 {
                "a huge number".to_owned()
            } else {
                number.to_string()
            };
            refuse!(
                line,
                "{number} is off the board: with n = {size}, lines run from {} to {}",
                1 - shift,
                size as u32 - shift
            );
        }
        queens.push(square);
    }
    let style = if form == Form::Chess {
        Style::Chess
    } else {
        [Style::FromOne, Style::FromZero][shifts[1] as usize]
    };
    Ok(Reading::new(
        Placement::new(size, queens).map_err(|error| unreadable(line, error))?,
        line,
        style,
    ))
}
