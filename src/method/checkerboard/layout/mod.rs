//! How the checkerboard sum is cut into numbered tiles.
//!
//! Everything in this folder belongs to the plans: a change here gives the same total from
//! different subtotals, so it needs a new plan id.

mod columns;
#[cfg(test)]
mod coverage;
mod first;
mod second;
mod sector;
mod tile;

pub(super) use self::columns::{spread, twin};
use self::sector::Sector;
pub(crate) use self::tile::Tile;
pub(super) use self::tile::{FAMILY_ROWS, LARGEST_FAMILY, Shape};
use crate::board::Board;

/// The number in a checkerboard plan's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    First = 1,
    Second = 2,
}

/// The tiles of a board, with those of like cost together.
pub(crate) struct Layout {
    sectors: Vec<Sector>,
    tiles: u64,
}

impl Layout {
    pub(crate) fn new(board: &Board, edition: Edition) -> Self {
        let mut sectors = match edition {
            Edition::First => first::sectors(board.size(), board.is_open()),
            Edition::Second => second::sectors(board.size(), board.is_symmetric()),
        };
        sectors.sort_by_key(|sector| (sector.shape.odd_queens, sector.shape.effort()));
        let mut tiles = 0;
        for sector in &mut sectors {
            sector.first_tile = tiles;
            tiles += sector.tiles();
        }
        Self { sectors, tiles }
    }

    pub(crate) fn tiles(&self) -> u64 {
        self.tiles
    }

    fn sector(&self, tile: u64) -> &Sector {
        &self.sectors[self.sectors.partition_point(|sector| sector.first_tile <= tile) - 1]
    }

    /// The last strip of columns may be a little narrower than this says.
    pub(crate) fn shape(&self, tile: u64) -> Shape {
        self.sector(tile).shape
    }

    pub(super) fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.sectors.iter().map(|sector| sector.shape)
    }

    pub(crate) fn tile(&self, number: u64) -> Tile {
        self.sector(number).tile(number)
    }
}
