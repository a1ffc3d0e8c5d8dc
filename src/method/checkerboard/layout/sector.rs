//! A run of like tiles, each of which is computed from its number.

use std::sync::Arc;

use super::tile::{Shape, Tile, Weights};
use crate::board::bits::{EVEN, ODD};

/// Families of one size.
pub(super) type Families = Arc<[Vec<u32>]>;

/// A tile for each family of even rows, family of odd rows and strip of even columns.
pub(super) struct Sector {
    pub(super) first_tile: u64,
    pub(super) shape: Shape,
    pub(super) weights: Weights,
    /// The light rows before the families take dark even ones out, and put light odd ones in.
    pub(super) light_rows: u32,
    pub(super) dark_even_rows: Families,
    pub(super) light_odd_rows: Families,
    pub(super) even_columns: Arc<[u32]>,
}

impl Sector {
    pub(super) fn tiles(&self) -> u64 {
        let strips = self.even_columns.len().div_ceil(self.shape.even_columns);
        (strips * self.dark_even_rows.len() * self.light_odd_rows.len()) as u64
    }

    pub(super) fn tile(&self, number: u64) -> Tile {
        let mut rest = (number - self.first_tile) as usize;
        let mut digit = |base: usize| {
            let digit = rest % base;
            rest /= base;
            digit
        };
        let light_odd = &self.light_odd_rows[digit(self.light_odd_rows.len())];
        let dark_even = &self.dark_even_rows[digit(self.dark_even_rows.len())];
        let strip = self.shape.even_columns;
        Tile {
            even_rows: dark_even.iter().map(|dark| self.light_rows & EVEN & !dark).collect(),
            odd_rows: light_odd.iter().map(|light| self.light_rows & ODD | light).collect(),
            even_columns: self
                .even_columns
                .iter()
                .skip(rest * strip)
                .take(strip)
                .copied()
                .collect(),
            odd_queens: self.shape.odd_queens,
            weights: self.weights,
        }
    }
}
