//! Drawing a board: as plain text, in a terminal's colours, or as SVG.

mod svg;

use std::fmt::{self, Write};

use super::write::{GRID_LIMIT, join};
use crate::board::placement::Crowds;
use crate::board::{Board, Placement, Square};
use crate::error::Error;

/// A board to draw. It displays as plain text: `Q` is a queen, `.` an open square, `#` a
/// blocked one and `x` an attacked one.
///
/// ```
/// use nqueens::{Board, Picture, Square};
///
/// let board = Board::new(3)?.with_queen(Square::new(1, 1))?.with_block(Square::new(3, 2))?;
/// assert_eq!(Picture::of_board(&board).attacks(true).to_string(), "Q x x\nx x .\nx # x");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    placement: Placement,
    /// In reading order.
    blocked: Vec<Square>,
    crowds: Crowds,
    attacks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Open,
    Attacked,
    Blocked,
    Queen,
    AttackedQueen,
}

impl Picture {
    /// A picture of some queens.
    ///
    /// # Errors
    ///
    /// If the board is above n = 2,000.
    pub fn new(placement: Placement) -> Result<Self, Error> {
        match placement.size() {
            ..=GRID_LIMIT => Ok(Self::with_blocked(placement, Vec::new())),
            size => Err(Error::TooLargeToWrite { what: "a picture", size, limit: GRID_LIMIT }),
        }
    }

    /// A picture of a board's fixed queens and blocked squares.
    pub fn of_board(board: &Board) -> Self {
        Self::with_blocked(board.queens(), board.blocked().collect())
    }

    fn with_blocked(placement: Placement, blocked: Vec<Square>) -> Self {
        Self { crowds: Crowds::of(&placement), placement, blocked, attacks: false }
    }

    /// Also marks these squares as blocked. Any that are off the board are left out.
    #[must_use]
    pub fn blocked(mut self, squares: impl IntoIterator<Item = Square>) -> Self {
        self.blocked.extend(squares);
        self.blocked.sort_unstable();
        self
    }

    /// Whether to mark every square that a queen attacks.
    #[must_use]
    pub fn attacks(self, attacks: bool) -> Self {
        Self { attacks, ..self }
    }

    fn lines(&self) -> std::ops::RangeInclusive<u32> {
        1..=self.placement.size() as u32
    }

    fn mark(&self, square: Square) -> Mark {
        let crowd = self.crowds.through(square);
        match (self.placement.queens().binary_search(&square).is_ok(), crowd) {
            (true, 2) => Mark::AttackedQueen,
            (true, _) => Mark::Queen,
            _ if self.blocked.binary_search(&square).is_ok() => Mark::Blocked,
            (_, 1..) if self.attacks => Mark::Attacked,
            _ => Mark::Open,
        }
    }

    /// A chequered board with ♛, in ANSI colours. Queens that attack each other are on red.
    pub fn to_ansi(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = join(&mut text, self.lines(), '\n', |text, row| {
            for column in self.lines() {
                let chequer = if (row + column) % 2 == 0 { 223 } else { 137 };
                let (ground, ink, sign) = match self.mark(Square { row, column }) {
                    Mark::Open => (chequer, 16, ' '),
                    Mark::Attacked => (chequer, 124, '×'),
                    Mark::Blocked => (240, 250, '#'),
                    Mark::Queen => (chequer, 16, '♛'),
                    Mark::AttackedQueen => (160, 231, '♛'),
                };
                write!(text, "\x1b[48;5;{ground};38;5;{ink}m {sign} ")?;
            }
            text.write_str("\x1b[0m")
        });
        text
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        join(out, self.lines(), '\n', |out, row| {
            join(out, self.lines(), ' ', |out, column| {
                out.write_char(match self.mark(Square { row, column }) {
                    Mark::Open => '.',
                    Mark::Attacked => 'x',
                    Mark::Blocked => '#',
                    Mark::Queen | Mark::AttackedQueen => 'Q',
                })
            })
        })
    }
}
