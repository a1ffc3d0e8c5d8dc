//! Which terms of the checkerboard sum are counted, and how many times each.
//!
//! A term is a pair (R, C): the rows and columns of the light queens. The board's eight
//! symmetries permute the terms, so one of each orbit is enough. Sets are compared only by
//! their *core*, their part in a few central lines. That counts a few orbits more than
//! once, at a lower weight, and in return all row sets with one core have the same weights
//! and can be counted together.

use std::cmp::Ordering;

use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::terms::{Weights, pair_weight};

/// The weights of the terms in which the light queens stand on a given number of odd rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetry {
    size: usize,
    /// The central lines. Its own mirror image.
    window: u32,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// Blocked squares leave no symmetry.
    Constrained,
    /// Both mirrors keep the colours and the parity of every line.
    OddBoard,
    /// The half turn keeps the colours. Mirrors swap them, which orders the classes by how
    /// the number of light queens compares with that of the dark ones.
    EvenBoard(Ordering),
}

type Rank = (usize, u32);

impl Weights for Symmetry {
    fn of(&self, rows: u32, columns: u32) -> u32 {
        let transposition = match self.kind {
            Kind::Constrained => 1,
            _ => pair_weight(self.key(rows).cmp(&self.key(columns))),
        };
        self.row_weight(rows) * self.column_weight(columns & EVEN) * transposition
    }

    fn kind(&self, _rows: u32, even_columns: u32) -> (u32, u32) {
        (self.weighed(even_columns), self.column_weight(even_columns))
    }

    fn window(&self) -> u32 {
        self.weighed(ODD)
    }
}

impl Symmetry {
    pub(super) fn new(size: usize, window: u32, odd_queens: usize, symmetric: bool) -> Self {
        let kind = match (symmetric, size % 2) {
            (false, _) => Kind::Constrained,
            (true, 1) => Kind::OddBoard,
            (true, _) => Kind::EvenBoard((4 * odd_queens).cmp(&size)),
        };
        Self { size, window, kind }
    }

    pub(super) fn core(self, lines: u32) -> u32 {
        lines & self.window
    }

    /// The part of `lines` that a weight can depend on, besides the column weight.
    fn weighed(self, lines: u32) -> u32 {
        if self.kind == Kind::Constrained { 0 } else { self.core(lines) }
    }

    /// False if no term with these rows is counted.
    pub(super) fn counts_rows(self, rows: u32) -> bool {
        self.row_weight(rows) > 0
    }

    /// False if no term with these even rows and even columns is counted.
    pub(super) fn counts_columns(self, even_rows: u32, even_columns: u32) -> bool {
        self.kind == Kind::Constrained
            || self.column_weight(even_columns) > 0
                && self.rank(even_columns) <= self.rank(even_rows)
    }

    fn flip(self, lines: u32) -> u32 {
        bits::flip(lines, self.size)
    }

    /// The size of the core's orbit if it is the greatest there, else 0.
    fn row_weight(self, rows: u32) -> u32 {
        let core = self.core(rows);
        let flipped = self.flip(core);
        match self.kind {
            Kind::Constrained => 1,
            Kind::OddBoard => {
                pair_weight((core & EVEN, core & ODD).cmp(&(flipped & EVEN, flipped & ODD)))
            }
            Kind::EvenBoard(Ordering::Equal) => {
                let orbit = [core, flipped, core ^ self.window, flipped ^ self.window];
                let order = |core: u32| (self.rank(core), core);
                let greatest = orbit.iter().all(|&other| order(other) <= order(core));
                let fixed_by = orbit.iter().filter(|&&other| other == core).count() as u32;
                u32::from(greatest) * 4 / fixed_by
            }
            Kind::EvenBoard(light_to_dark) => {
                pair_weight(light_to_dark) * pair_weight(self.rank(core).cmp(&self.rank(flipped)))
            }
        }
    }

    /// Only an odd board has a mirror that moves the columns alone.
    fn column_weight(self, even_columns: u32) -> u32 {
        match self.kind {
            Kind::OddBoard => pair_weight(even_columns.cmp(&self.flip(even_columns))),
            _ => 1,
        }
    }

    /// Orders sets by the even lines of their core. The number of lines comes first, so that
    /// columns and their twins mostly rank alike, and are counted with the same rows.
    fn rank(self, lines: u32) -> Rank {
        let half = self.core(lines) & EVEN;
        let rank = |half: u32| (bits::len(half), half);
        match self.kind {
            Kind::OddBoard => rank(half).max(rank(self.flip(half))),
            Kind::EvenBoard(Ordering::Equal) => rank(half).max(rank(half ^ self.core(EVEN))),
            _ => rank(half),
        }
    }

    /// What transposition compares. No mirror or half turn changes it.
    fn key(self, lines: u32) -> (Rank, Rank) {
        let (own, mirrored) = (self.rank(lines), self.rank(self.flip(lines)));
        (own.max(mirrored), own.min(mirrored))
    }
}
