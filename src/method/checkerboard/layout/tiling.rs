//! A board's tiles, numbered.

use super::sector::Sector;
use crate::method::checkerboard::terms::{Shape, Tile};

/// The tiles of a board, with those of like cost together.
pub(crate) struct Tiling {
    pub(crate) sectors: Vec<Sector>,
    tiles: u64,
}

impl Tiling {
    pub(crate) fn new(mut sectors: Vec<Sector>) -> Self {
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

    pub(crate) fn sector(&self, tile: u64) -> &Sector {
        &self.sectors[self.sectors.partition_point(|sector| sector.first_tile <= tile) - 1]
    }

    /// The last strip of columns may be a little narrower than this says.
    pub(crate) fn shape(&self, tile: u64) -> Shape {
        self.sector(tile).shape
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.sectors.iter().map(|sector| sector.shape)
    }

    pub(crate) fn tile(&self, number: u64) -> Tile {
        self.sector(number).tile(number)
    }
}
