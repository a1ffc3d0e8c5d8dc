//! One cut of a walk round the ring of rows.

use std::ops::Range;
use std::sync::Arc;

use super::ranks::Ranks;
use super::tile::{Shape, Tile, Weights, pair_weight};
use crate::board::bits::{self, EVEN, ODD};

/// Terms of the sum: one set of light even rows with each of some sets of light odd rows, and all
/// the light columns that rank no higher than the even rows do.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub(crate) even_rows: u32,
    /// A family. Each cut of a walk has its members in the same order.
    pub(crate) odd_rows: Vec<u32>,
    /// The factor of the weights that depends on the even rows alone.
    pub(crate) own_weight: u32,
    pub(crate) ranks: Arc<Ranks>,
    /// Those of the even columns. Only a piece has fewer than the odd columns have.
    pub(crate) even_ranks: Range<usize>,
}

impl Cut {
    /// That of the even rows.
    pub(crate) fn rank(&self) -> usize {
        self.ranks.of(self.even_rows)
    }

    pub(crate) fn odd_ranks(&self) -> Range<usize> {
        0..self.rank() + 1
    }

    /// A term's weight is this times the next.
    pub(crate) fn rows_weight(&self, odd_rows: u32) -> u32 {
        self.own_weight * pair_weight(self.rank().cmp(&self.ranks.of(odd_rows)))
    }

    pub(crate) fn columns_weight(&self, even_rank: usize, odd_rank: usize) -> u32 {
        pair_weight(self.rank().cmp(&even_rank.max(odd_rank)))
    }

    pub(crate) fn shape(&self) -> Shape {
        let sets = |ranks: Range<usize>| self.ranks.places(ranks).len();
        Shape::of_cut(
            bits::len(self.even_rows),
            self.odd_rows.len(),
            [self.even_ranks.clone(), self.odd_ranks()].map(sets),
        )
    }

    /// The same terms, as a tile for each member of the family.
    pub(crate) fn tiles(&self) -> Vec<Tile> {
        let weights: Arc<dyn Weights> = Arc::new(self.clone());
        let tile = |&odd_rows: &u32| Tile {
            even_rows: vec![self.even_rows],
            odd_rows: vec![odd_rows],
            even_columns: self.ranks.sets(self.even_ranks.clone()).to_vec(),
            odd_queens: bits::len(odd_rows),
            weights: Arc::clone(&weights),
        };
        self.odd_rows.iter().map(tile).collect()
    }
}

impl Weights for Cut {
    fn of(&self, rows: u32, columns: u32) -> u32 {
        self.rows_weight(rows & ODD)
            * self.columns_weight(self.ranks.of(columns & EVEN), self.ranks.of(columns & ODD))
    }

    fn kind(&self, _rows: u32, even_columns: u32) -> (u32, u32) {
        (0, self.columns_weight(self.ranks.of(even_columns), 0))
    }

    fn window(&self) -> u32 {
        ODD
    }
}
