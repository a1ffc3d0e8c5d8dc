//! The ways in which the checkerboard sum has been cut into units. Each has a folder.
//!
//! Checkpoints depend on every one of them, so none may change. A better way to cut is a new
//! folder, and a new line at the end of [`DESIGNS`].

#[cfg(test)]
mod coverage;
mod first;
mod second;
mod third;

use std::fmt;

use super::layout::{Design, Layout};
use crate::board::Board;

const DESIGNS: &[Design] = &[
    first::DESIGN,  // Tiles, with ranks from the central lines as they stand.
    second::DESIGN, // Tiles, with ranks from folded lines.
    third::DESIGN,  // Walks round a torus.
];

/// The number in a checkerboard plan's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edition(usize);

impl Edition {
    pub(crate) const NEWEST: Self = Self(DESIGNS.len());

    /// For use in constants, where a number that no plan has fails the build.
    pub(crate) const fn numbered(number: usize) -> Self {
        assert!(1 <= number && number <= DESIGNS.len());
        Self(number)
    }

    /// The newest first.
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> {
        (1..=DESIGNS.len()).rev().map(Self)
    }

    /// The fastest for the board, of this edition and those before it.
    pub(crate) fn fastest_for(self, board: &Board) -> Self {
        let improves = |edition: &Self| *edition <= self && (edition.design().improves)(board);
        Self::all().find(improves).unwrap_or(self)
    }

    pub(crate) fn lay_out(self, board: &Board) -> Layout {
        (self.design().lay_out)(board)
    }

    fn design(self) -> &'static Design {
        &DESIGNS[self.0 - 1]
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "checkerboard-{}", self.0)
    }
}
