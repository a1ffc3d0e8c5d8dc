//! One placement that was read.

use super::refusal::unreadable;
use crate::board::square::CHESS_LIMIT;
use crate::board::{Placement, Square};
use crate::error::Error;

/// One placement that was read. [`Input`](crate::Input) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The queens.
    pub placement: Placement,
    /// The squares that a grid marks as blocked.
    pub blocked: Vec<Square>,
    /// The line that it starts on, from 1.
    pub line: usize,
    pub(super) style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    FromOne,
    FromZero,
    Chess,
    Grid,
    Fen,
}

impl Reading {
    pub(super) fn new(
        size: usize,
        queens: Vec<Square>,
        line: usize,
        style: Style,
    ) -> Result<Self, Error> {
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
