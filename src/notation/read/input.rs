//! Text that is to be read.

use std::io::Read;

use super::reading::{Reading, Style};
use super::refusal::unreadable;
use super::{decode, doubts, lines, parameters};
use crate::board::Board;
use crate::error::Error;

/// Text that holds placements, or a board.
///
/// ```
/// use nqueens::Input;
///
/// let mut valid = 0;
/// let skipped = Input::new("Solutions\n[2, 4, 1, 3]\na2b4c1d3").placements(|reading| {
///     valid += usize::from(reading.placement.is_solution());
/// })?;
/// assert_eq!((valid, skipped), (2, vec![1]));
///
/// let (board, _) = Input::new("Q.#\n...\n...").board()?;
/// assert_eq!((board.size(), board.blocked().count()), (3, 1));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Input(String);

impl Input {
    /// The most bytes that [`read`](Self::read) takes.
    pub const MAX_BYTES: u64 = 300_000_000;

    /// Text that is already at hand.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into().replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Reads UTF-8, or UTF-16 that has a byte-order mark.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is binary, or has more than [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn read(source: impl Read) -> Result<Self, Error> {
        decode::decode(source, Self::MAX_BYTES).map(Self::new)
    }

    /// Calls `found` with each placement, in any [`Notation`](crate::Notation) and many others.
    /// Returns the lines that were skipped, as headings, rules or statistics.
    ///
    /// # Errors
    ///
    /// [`Error::Unreadable`], with the line, if there is no placement, or a line may be a damaged
    /// one. Others may have been found by then.
    pub fn placements(&self, mut found: impl FnMut(Reading)) -> Result<Vec<usize>, Error> {
        lines::read(&self.0, false, &mut found).map_err(|error| doubts::explain(error, &self.0))
    }

    /// Makes sure that invalid placements are not solutions in another layout, such as boards side
    /// by side. If their `size` is known, only solutions of that size count.
    ///
    /// # Errors
    ///
    /// As for [`placements`](Self::placements), or naming a layout that makes the whole input valid.
    pub fn check_unambiguous(&self, size: Option<usize>) -> Result<(), Error> {
        doubts::check_unambiguous(&self.0, size)
    }

    /// Whether it is blank, or says that there is no solution and has nothing that could be one.
    pub fn is_without_placements(&self) -> bool {
        let data =
            pattern!(r"\d[\h,;]+\d|\d{3}|[\[(]\h*\d|[♛♕]|\bq\b[^(]|^\h*[1-9]\d*\h*$|\b[a-z]\d");
        let none = pattern!(r"\A\s*\z|\b(0|none|no\h+(\w+\h+)?sol\w*|unsat\w*)\b|\[\s*\]");
        none.is_match(&self.0) && !data.is_match(&self.0)
    }

    /// Reads one board: a grid, FEN, facts, or CSPLib's completion or blocked format. Also returns
    /// the lines that were skipped.
    ///
    /// # Errors
    ///
    /// [`Error::Unreadable`], with the line, if it is none of these or is too large.
    pub fn board(&self) -> Result<(Board, Vec<usize>), Error> {
        if parameters::are_in(&self.0) {
            return parameters::read(&self.0);
        }
        let mut found = Vec::new();
        let skipped =
            lines::read(&self.0, true, &mut |it| found.extend((found.len() < 2).then_some(it)))?;
        let Reading { placement, blocked, line, .. } = match &found[..] {
            [only @ Reading { style: Style::Grid | Style::Fen, .. }] => only,
            [only] => refuse!(only.line, "this is no board; give a grid of Q, . and #"),
            [.., second] => refuse!(second.line, "a second board starts here; give one"),
            [] => refuse!(1, "there is no board"),
        };
        let open = Board::new(placement.size()).map_err(|error| unreadable(*line, error))?;
        let board = placement.queens().iter().copied().try_fold(open, Board::with_queen)?;
        Ok((blocked.iter().copied().try_fold(board, Board::with_block)?, skipped))
    }
}
