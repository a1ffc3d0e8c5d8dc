//! A run of like tiles, each of which is computed from its number.

use std::sync::Arc;

use crate::board::bits::{EVEN, ODD};
use crate::method::checkerboard::terms::{Shape, Tile, Weights, spread};

/// Families of one size.
pub(crate) type Families = Arc<[Vec<u32>]>;

/// A tile for each family of even rows, family of odd rows and strip of even columns.
pub(crate) struct Sector {
    pub(crate) first_tile: u64,
    pub(crate) shape: Shape,
    pub(crate) weights: Arc<dyn Weights>,
    /// The light rows before the families take dark even ones out, and put light odd ones in.
    pub(crate) light_rows: u32,
    pub(crate) dark_even_rows: Families,
    pub(crate) light_odd_rows: Families,
    pub(crate) even_columns: Arc<[u32]>,
    /// The order of the tiles, if it is not that of their digits.
    pub(crate) order: Option<Box<[u32]>>,
}

impl Sector {
    pub(crate) fn tiles(&self) -> u64 {
        let strips = self.even_columns.len().div_ceil(self.shape.even_columns);
        (strips * self.dark_even_rows.len() * self.light_odd_rows.len()) as u64
    }

    /// Lists tiles of like cost together, by the spread of their first lines. That evens out shards.
    pub(crate) fn sorted_by_spread(self) -> Self {
        let mut order: Box<[u32]> = (0..self.tiles() as u32).collect();
        order.sort_by_cached_key(|&digits| {
            let (dark_even, light_odd, first_columns) = self.parts(digits as usize);
            spread(self.light_rows & EVEN & !dark_even[0])
                + spread(self.light_rows & ODD | light_odd[0])
                + spread(self.even_columns[first_columns])
        });
        Self { order: Some(order), ..self }
    }

    /// The two families, and where the strip begins.
    fn parts(&self, digits: usize) -> (&[u32], &[u32], usize) {
        let (rest, odd) = (digits / self.light_odd_rows.len(), digits % self.light_odd_rows.len());
        let (strip, even) = (rest / self.dark_even_rows.len(), rest % self.dark_even_rows.len());
        (&self.dark_even_rows[even], &self.light_odd_rows[odd], strip * self.shape.even_columns)
    }

    pub(crate) fn tile(&self, number: u64) -> Tile {
        let place = (number - self.first_tile) as usize;
        let (dark_even, light_odd, first_columns) =
            self.parts(self.order.as_ref().map_or(place, |order| order[place] as usize));
        Tile {
            even_rows: dark_even.iter().map(|dark| self.light_rows & EVEN & !dark).collect(),
            odd_rows: light_odd.iter().map(|light| self.light_rows & ODD | light).collect(),
            even_columns: self.even_columns[first_columns..]
                .iter()
                .take(self.shape.even_columns)
                .copied()
                .collect(),
            odd_queens: self.shape.odd_queens,
            weights: Arc::clone(&self.weights),
        }
    }
}
