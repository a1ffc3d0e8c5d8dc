//! Placements that are written as numbers. Their count gives the board's size.

use super::{Reading, Style, unreadable};
use crate::Error;
use crate::board::{Placement, Square};

/// Numbers count from 0 if one of them is 0.
fn style_of(
    mut numbers: impl Iterator<Item = u32> + Clone,
    size: usize,
    line: usize,
) -> Result<(Style, u32), Error> {
    let from_zero = numbers.clone().any(|number| number == 0);
    let last = size as u32 - u32::from(from_zero);
    match (numbers.find(|&number| number > last), from_zero) {
        (None, true) => Ok((Style::FromZero, 1)),
        (None, false) => Ok((Style::FromOne, 0)),
        (Some(number), _) => {
            let (number, first) = (
                if number == u32::MAX { "a huge number".to_owned() } else { number.to_string() },
                u32::from(!from_zero),
            );
            Err(unreadable(
                line,
                format_args!(
                    "{number} is off the board: with n = {size}, lines run from {first} to {last}"
                ),
            ))
        }
    }
}

pub(super) fn from_columns(columns: &[u32], line: usize) -> Result<Reading, Error> {
    let (style, shift) = style_of(columns.iter().copied(), columns.len(), line)?;
    let placement = Placement::from_columns(columns.iter().map(|column| column + shift));
    Ok(Reading::new(placement.map_err(|error| unreadable(line, error))?, line, style))
}

pub(super) fn from_pairs(pairs: &[(u32, u32)], line: usize) -> Result<Reading, Error> {
    let (style, shift) =
        style_of(pairs.iter().flat_map(|&(row, column)| [row, column]), pairs.len(), line)?;
    let queens = pairs.iter().map(|&(row, column)| Square::new(row + shift, column + shift));
    Ok(Reading::new(Placement::new(pairs.len(), queens)?, line, style))
}

pub(super) fn from_chess(files_and_ranks: &[(u32, u32)], line: usize) -> Result<Reading, Error> {
    let size = files_and_ranks.len();
    let queens = files_and_ranks.iter().map(|&(file, rank)| {
        let square = Some(Square::from_chess(file, rank, size)).filter(|square| square.is_on(size));
        let file = char::from(b'a' + file as u8 - 1);
        square.ok_or_else(|| {
            unreadable(
                line,
                format_args!(
                    "{file}{rank} is off the board: the number of queens gives n = {size}"
                ),
            )
        })
    });
    Ok(Reading::new(
        Placement::new(size, queens.collect::<Result<Vec<Square>, Error>>()?)?,
        line,
        Style::Chess,
    ))
}

/// The digits of a word, each as a number of its own.
pub(super) fn digits(word: &str) -> Vec<u32> {
    word.chars().filter_map(|digit| digit.to_digit(10)).collect()
}
