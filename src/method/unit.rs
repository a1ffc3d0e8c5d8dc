//! What a unit counts, said in full. `docs/units.md` has the mathematics.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Piece;
use super::checkerboard::Tile;
use crate::board::bits;

/// What a unit counts. Rows and columns count from 0, and a set of them has a bit for each.
/// [`Units`](crate::Units) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// The solutions that begin with some queens.
    #[non_exhaustive]
    Subtree {
        /// The column of the queen on each of the first rows.
        queens: Vec<usize>,
        /// How many times each solution counts.
        weight: u32,
    },
    /// The solutions whose queens on light squares take one set from each list, and any odd columns.
    #[non_exhaustive]
    Tile {
        /// The choices of even rows.
        even_rows: Vec<u32>,
        /// The choices of odd rows.
        odd_rows: Vec<u32>,
        /// The choices of even columns, in groups.
        even_columns: Vec<WeightedColumns>,
        /// The odd columns that a weight depends on.
        odd_window: u32,
    },
    /// The solutions whose queens on light squares take these even rows, one set of odd rows from
    /// the list, and any columns up to a rank.
    #[non_exhaustive]
    Cut {
        /// The even rows.
        even_rows: u32,
        /// The choices of odd rows.
        odd_rows: Vec<u32>,
        /// How many times a solution counts, from 1 to 4, for each choice of odd rows. It counts
        /// twice that if both its even and its odd columns rank below `rank`.
        weights: Vec<u8>,
        /// The highest rank that the even columns, and the odd ones, may have.
        rank: usize,
        /// The sets of even columns that have each rank. A set of odd columns has the rank of
        /// the even ones just before them. All units with as many queens share this list.
        sets_by_rank: Arc<[Vec<u32>]>,
    },
}

/// Sets of even columns that have the same weights.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightedColumns {
    /// The sets.
    pub sets: Vec<u32>,
    /// How many times a solution counts, from 0 to 8: one for each subset of the odd window, in
    /// ascending order.
    pub weights: Vec<u8>,
}

impl Unit {
    pub(crate) fn of(piece: Piece) -> Self {
        match piece {
            Piece::Subtree(subtree) => Self::Subtree {
                queens: subtree.queens().iter().map(|&column| column.into()).collect(),
                weight: subtree.weight.into(),
            },
            Piece::Tile(tile) => Self::Tile {
                even_columns: WeightedColumns::of(&tile),
                odd_window: tile.weights.window(),
                even_rows: tile.even_rows,
                odd_rows: tile.odd_rows,
            },
            Piece::Cut(cut) => Self::Cut {
                weights: cut.odd_rows.iter().map(|&rows| cut.rows_weight(rows) as u8).collect(),
                rank: cut.rank(),
                sets_by_rank: Arc::clone(&cut.ranks.sets_by_rank),
                even_rows: cut.even_rows,
                odd_rows: cut.odd_rows,
            },
        }
    }
}

impl WeightedColumns {
    pub(crate) fn of(tile: &Tile) -> Vec<Self> {
        let (rows, weights) = (tile.even_rows[0] | tile.odd_rows[0], &tile.weights);
        let mut by_kind: BTreeMap<(u32, u32), Vec<u32>> = BTreeMap::new();
        for &columns in &tile.even_columns {
            by_kind.entry(weights.kind(rows, columns)).or_default().push(columns);
        }
        let mut by_weights: BTreeMap<Vec<u8>, Vec<u32>> = BTreeMap::new();
        for sets in by_kind.into_values() {
            let weight = |odd: u32| weights.of(rows, sets[0] | odd) as u8;
            by_weights
                .entry(bits::subsets(weights.window()).map(weight).collect())
                .or_default()
                .extend(&sets);
        }
        by_weights.into_iter().map(|(weights, sets)| Self { sets, weights }).collect()
    }
}
