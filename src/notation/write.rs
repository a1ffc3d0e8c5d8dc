//! Writing placements.

use std::fmt::{self, Display, Formatter, Write};

use crate::board::square::CHESS_LIMIT;
use crate::board::{MAX_PLACEMENT_SIZE, Placement, Square};
use crate::error::Error;

/// The largest board that is written square by square.
pub(super) const GRID_LIMIT: usize = 2000;

/// A way to write a placement. [`Input`](crate::Input) reads them all.
///
/// ```
/// use nqueens::{Notation, Placement};
///
/// let placement = Placement::from_columns([2, 4, 1, 3])?;
/// assert_eq!(Notation::Chess.display(&placement)?.to_string(), "b4 d3 a2 c1");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// The queen's column in each row: `2 4 1 3`.
    List,
    /// A line for each row: `. Q . .`. Up to n = 2,000.
    Board,
    /// A line for each row: `0 1 0 0`. Up to n = 2,000.
    Matrix,
    /// Rows and columns: `(1,2) (2,4) (3,1) (4,3)`.
    Pairs,
    /// `b4 d3 a2 c1`. Up to n = 26.
    Chess,
    /// `1Q2/3Q/Q3/2Q1 w - - 0 1`.
    Fen,
    /// `{"n":4,"columns":[2,4,1,3]}`.
    Json,
}

impl Notation {
    /// Tells ahead of a search whether its result could be written.
    ///
    /// # Errors
    ///
    /// If the board is too large for this notation.
    pub fn check_size(self, size: usize) -> Result<(), Error> {
        let (what, limit) = match self {
            Self::Board | Self::Matrix => ("a grid", GRID_LIMIT),
            Self::Chess => ("chess notation", CHESS_LIMIT),
            _ => return Error::check_size(size, MAX_PLACEMENT_SIZE),
        };
        if size <= limit { Ok(()) } else { Err(Error::TooLargeToWrite { what, size, limit }) }
    }

    /// The placement in this notation, with no line end after it.
    ///
    /// # Errors
    ///
    /// If the board is too large for the notation, or that lists columns and the placement does
    /// not have one queen a row.
    pub fn display(self, placement: &Placement) -> Result<impl Display, Error> {
        self.check_size(placement.size())?;
        let rows = placement.queens().iter().map(|queen| queen.row);
        if matches!(self, Self::List | Self::Json) && !rows.eq(1..=placement.size() as u32) {
            return Err(Error::NotOneQueenARow);
        }
        Ok(Written(self, placement))
    }
}

struct Written<'a>(Notation, &'a Placement);

impl Display for Written<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self(notation, placement) = *self;
        let (size, queens) = (placement.size(), placement.queens());
        let column = |out: &mut Formatter<'_>, queen: &Square| queen.column.fmt(out);
        match notation {
            Notation::List => join(out, queens, ' ', column),
            Notation::Board => grid(out, placement, ['.', 'Q']),
            Notation::Matrix => grid(out, placement, ['0', '1']),
            Notation::Pairs => join(out, queens, ' ', |out, queen| write!(out, "({queen})")),
            Notation::Chess => {
                join(out, queens, ' ', |out, queen| out.write_str(&queen.chess_name(size)))
            }
            Notation::Fen => {
                join(out, rows(placement), '/', |out, row| fen_rank(out, row, size as u32))?;
                out.write_str(" w - - 0 1")
            }
            Notation::Json => {
                write!(out, r#"{{"n":{size},"columns":["#)?;
                join(out, queens, ',', column)?;
                out.write_str("]}")
            }
        }
    }
}

pub(super) fn join<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    separator: char,
    mut write: impl FnMut(&mut W, T) -> fmt::Result,
) -> fmt::Result {
    for (number, item) in items.into_iter().enumerate() {
        if number > 0 {
            out.write_char(separator)?;
        }
        write(out, item)?;
    }
    Ok(())
}

/// The queens of each row.
fn rows(placement: &Placement) -> impl Iterator<Item = &[Square]> {
    let mut rest = placement.queens();
    (1..=placement.size() as u32).map(move |row| {
        let own;
        (own, rest) = rest.split_at(rest.iter().take_while(|queen| queen.row == row).count());
        own
    })
}

fn grid(out: &mut Formatter<'_>, placement: &Placement, marks: [char; 2]) -> fmt::Result {
    join(out, rows(placement), '\n', |out, queens| {
        join(out, 1..=placement.size() as u32, ' ', |out, column| {
            out.write_char(
                marks[usize::from(
                    queens.binary_search_by_key(&column, |queen| queen.column).is_ok(),
                )],
            )
        })
    })
}

fn fen_rank(out: &mut Formatter<'_>, queens: &[Square], size: u32) -> fmt::Result {
    let mut written = 0;
    for column in queens.iter().map(|queen| queen.column).chain([size + 1]) {
        if column > written + 1 {
            write!(out, "{}", column - written - 1)?;
        }
        if (written + 1..=size).contains(&column) {
            out.write_char('Q')?;
        }
        written = column;
    }
    Ok(())
}
