//! Counting a tile fast: fill a table for each colour, and multiply them.

mod probe;
mod product;
mod twins;

use fearless_simd::prelude::*;

pub(crate) use self::probe::ProbeTile;
use self::twins::Terms;
use super::choice::KernelChoice;
use super::colour::Colour;
use super::fillers::Fillers;
use super::table::{Index, Tables};
use crate::board::Board;
use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::terms::Tile;
use crate::search::bytes::ByteVectors;
use crate::search::{CancelToken, Kernel, Stopped};

/// One thread's memory, kept from tile to tile.
#[derive(Default)]
pub(crate) struct Workspace {
    fillers: Fillers,
    tables: [Tables; 2],
}

/// Gives a tile's subtotal.
pub(crate) struct CountTile<'a> {
    pub(crate) board: &'a Board,
    pub(crate) tile: &'a Tile,
    pub(crate) choice: KernelChoice,
    pub(crate) workspace: &'a mut Workspace,
    pub(crate) cancel: &'a CancelToken,
}

impl Kernel for CountTile<'_> {
    type Output = Result<u128, Stopped>;

    #[inline(always)]
    fn run<S: Simd, B: ByteVectors>(self, simd: S, bytes: B) -> Self::Output {
        let Self { board, tile, choice, workspace: Workspace { fillers, tables }, cancel } = self;
        let terms = Terms::new(board, tile);
        let colours = colours(board, tile, &terms, B::LANES);
        for (colour, tables) in colours.iter().zip(tables.iter_mut()) {
            fillers.fill((simd, bytes), (colour, choice), tables, cancel)?;
        }
        product::sum(simd, &terms, (&colours[0], &tables[0]), (&colours[1], &tables[1]), cancel)
    }
}

/// The light queens, and the dark ones, which have the other rows and columns.
fn colours<'a>(
    board: &'a Board,
    tile: &Tile,
    terms: &Terms,
    block_lanes: usize,
) -> [Colour<'a>; 2] {
    let (lines, width) = (bits::lowest(board.size()), board.size() / 2);
    let others = |sets: &[u32], parity: u32| -> Vec<u32> {
        sets.iter().map(|set| lines & parity & !set).collect()
    };
    let light = Colour {
        board,
        lane_rows: tile.even_rows.clone(),
        lane_columns: terms.light_lanes.iter().copied().map(bits::pack).collect(),
        lanes: 0..tile.even_rows.len() * terms.light_lanes.len(),
        block_lanes,
        family: tile.odd_rows.clone(),
        index: Index::new(width, terms.odd_columns.iter().map(|set| bits::pack(set.columns))),
    };
    let dark = Colour {
        board,
        lane_rows: others(&tile.odd_rows, ODD),
        lane_columns: others(&terms.dark_lanes, EVEN).into_iter().map(bits::pack).collect(),
        lanes: 0..tile.odd_rows.len() * terms.dark_lanes.len(),
        block_lanes,
        family: others(&tile.even_rows, EVEN),
        index: Index::new(
            width,
            terms.odd_columns.iter().map(|set| bits::pack(lines & ODD & !set.columns)),
        ),
    };
    [light, dark]
}

#[cfg(test)]
impl Workspace {
    pub(crate) fn both_colours_spilled(&self) -> bool {
        self.tables.iter().all(|tables| tables.digits().count() > 1)
    }
}

/// How many sets of even columns each colour fills a table for.
#[cfg(test)]
pub(crate) fn lane_columns(board: &Board, tile: &Tile) -> [usize; 2] {
    let terms = Terms::new(board, tile);
    [terms.light_lanes.len(), terms.dark_lanes.len()]
}
