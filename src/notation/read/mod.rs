//! Reading placements and boards as people write them.
//!
//! `decode` makes text of the bytes. `json` and `dialects` rewrite programs' output in a plain
//! form. `lines` tells data from headings, `rows` groups its `tokens`, and `assemble` groups rows
//! into a `grid` or into `queens`. `fen` and `parameters` each know one notation. `doubts` names
//! the layout of numbers that only seem wrong.

macro_rules! refuse {
    ($line:expr, $($cause:tt)+) => {
        return Err(crate::notation::read::unreadable($line, format!($($cause)+)))
    };
}

/// A regular expression that is compiled at its first use.
macro_rules! pattern {
    ($($parts:expr),+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| crate::notation::read::tokens::compile(concat!($($parts),+)));
        &*PATTERN
    }};
}

mod assemble;
mod decode;
mod dialects;
mod doubts;
mod fen;
mod grid;
mod json;
mod lines;
mod parameters;
mod queens;
mod rows;
mod tokens;

use std::io::Read;

use crate::board::square::CHESS_LIMIT;
use crate::board::{Board, Placement, Square};
use crate::error::Error;

type Result<T = (), E = Error> = std::result::Result<T, E>;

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

/// One placement that was read. [`Input`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The queens.
    pub placement: Placement,
    /// The squares that a grid marks as blocked.
    pub blocked: Vec<Square>,
    /// The line that it starts on, from 1.
    pub line: usize,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    FromOne,
    FromZero,
    Chess,
    Grid,
    Fen,
}

impl Reading {
    fn new(size: usize, queens: Vec<Square>, line: usize, style: Style) -> Result<Self, Error> {
        let placement = Placement::new(size, queens).map_err(|error| unreadable(line, error))?;
        Ok(Self { placement, blocked: Vec::new(), line, style })
    }

    /// Whether its numbers were read as counting from 0, because one of them is 0.
    pub fn counts_from_zero(&self) -> bool {
        self.style == Style::FromZero
    }

    /// Whether it was drawn square by square.
    pub fn is_grid(&self) -> bool {
        self.style == Style::Grid
    }

    /// A square as this input would name it.
    pub fn name(&self, square: Square) -> String {
        let size = self.placement.size();
        match self.style {
            _ if !square.is_on(size) => square.to_string(),
            Style::FromZero => Square::new(square.row - 1, square.column - 1).to_string(),
            Style::Chess | Style::Fen if size <= CHESS_LIMIT => square.chess_name(size),
            _ => square.to_string(),
        }
    }
}

impl Input {
    /// The most bytes that [`read`](Self::read) takes.
    pub const MAX_BYTES: u64 = 300_000_000;

    /// Text that is already at hand.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into().replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Reads UTF-8 or UTF-16, with or without a byte-order mark.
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

fn unreadable(line: usize, cause: impl ToString) -> Error {
    Error::Unreadable { line, cause: cause.to_string() }
}

/// The line that `part`, a slice of `text`, starts on.
fn line_of(part: &str, text: &str) -> usize {
    1 + text[..part.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count()
}

/// The start of some text from the input, fit to show in a message.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 24;
    let shown = String::from_iter(text.chars().take(LONGEST)).replace(char::is_control, " ");
    format!("'{shown}{}'", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}
