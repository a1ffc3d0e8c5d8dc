//! A square, and the lines along which queens attack.

use std::fmt;

use crate::error::Error;

/// A square. Rows and columns count from 1, and row 1 is at the top.
///
/// ```
/// use nqueens::Square;
///
/// assert_eq!(Square::parse("b4", 8)?, Square::new(5, 2));
/// assert_eq!(Square::parse("5,2", 8)?.to_string(), "5,2");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// From the top.
    pub row: u32,
    /// From the left.
    pub column: u32,
}

/// The largest board whose columns all have a letter.
pub(crate) const CHESS_LIMIT: usize = 26;

/// A line along which two queens attack each other.
///
/// ```
/// use nqueens::{Line, Square};
///
/// assert_eq!(Square::new(1, 1).line_to(Square::new(3, 3)), Some(Line::Diagonal));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    /// Across.
    Row,
    /// Down.
    Column,
    /// In either direction.
    Diagonal,
}

impl Square {
    /// The square in this row and column.
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// Reads `5,2` (row and column) or `b4` (as in chess, where rank 1 is at the bottom).
    ///
    /// # Errors
    ///
    /// If it is neither, or is off a board of this size.
    pub fn parse(text: &str, size: usize) -> Result<Self, Error> {
        let bare = text.trim().trim_matches(['(', ')', '[', ']']);
        let number = |text: &str| text.trim().parse::<u32>().ok();
        let square = match (bare.split_once(','), split_chess(bare)) {
            (Some((row, column)), _) => {
                number(row).zip(number(column)).map(|(row, column)| Self { row, column })
            }
            (None, Some((file, rank, ""))) => Some(Self::from_chess(file, rank, size)),
            _ => None,
        };
        let square = square.ok_or_else(|| Error::BadSquare { text: text.to_owned() })?;
        if square.is_on(size) {
            Ok(square)
        } else {
            Err(Error::OffBoard { square: bare.to_owned(), size })
        }
    }

    /// The line that joins this square to `other`, if one does.
    pub fn line_to(self, other: Self) -> Option<Line> {
        match (self.row.abs_diff(other.row), self.column.abs_diff(other.column)) {
            (0, _) => Some(Line::Row),
            (_, 0) => Some(Line::Column),
            (rows, columns) => (rows == columns).then_some(Line::Diagonal),
        }
    }

    pub(crate) fn is_on(self, size: usize) -> bool {
        [self.row, self.column].iter().all(|&line| (1..=size).contains(&(line as usize)))
    }

    pub(crate) fn expect_on(self, size: usize) -> Result<Self, Error> {
        if self.is_on(size) {
            Ok(self)
        } else {
            Err(Error::OffBoard { square: self.to_string(), size })
        }
    }

    /// A rank above the board gives row 0, which is off it.
    pub(crate) fn from_chess(file: u32, rank: u32, size: usize) -> Self {
        Self { row: (size as u32).saturating_add(1).saturating_sub(rank), column: file }
    }

    /// For a square on a board of up to [`CHESS_LIMIT`].
    pub(crate) fn chess_name(self, size: usize) -> String {
        format!("{}{}", char::from(b'a' + (self.column - 1) as u8), size as u32 + 1 - self.row)
    }
}

/// The file (from 1) and the rank of the chess square that `text` starts with, and the rest.
pub(crate) fn split_chess(text: &str) -> Option<(u32, u32, &str)> {
    let named_piece = text
        .strip_prefix(['Q', 'q', '♛', '♕'])
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    let text = named_piece.unwrap_or(text);
    let file = text.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase() - b'a' + 1;
    let rest = text[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let rank = &text[1..text.len() - rest.len()];
    Some((
        file.into(),
        rank.parse().ok().filter(|_| rank.len() <= 2 && !rank.starts_with('0'))?,
        rest,
    ))
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.row, self.column)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Diagonal => "diagonal",
        })
    }
}
