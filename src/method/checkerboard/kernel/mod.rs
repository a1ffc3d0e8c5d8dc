//! Counting a tile fast: fill a table for each colour, and multiply them.
//!
//! Each byte lane of a vector takes one choice of rows and columns for the queens in the
//! even columns. Nothing here changes a tile's subtotal, so all of it can be retuned freely.

mod bulk;
mod candidates;
mod choice;
mod colour;
mod direct;
mod join;
mod planes;
mod product;
mod queens;
mod script;
mod sieve;
mod storage;
mod table;
mod tail;
mod terms;

use fearless_simd::prelude::*;

use self::bulk::Bulk;
#[cfg(test)]
pub(crate) use self::bulk::Division;
pub(crate) use self::choice::{Chooser, Quarter, Strategy, fastest, script_bytes};
use self::colour::Colour;
use self::direct::Direct;
use self::table::{Index, Tables};
use self::terms::Terms;
use super::layout::Tile;
use crate::board::Board;
use crate::board::bits::{self, EVEN, ODD};
use crate::search::{CancelToken, Kernel, Stopped, outlined};

/// The byte lanes of the widest vector.
const MAX_LANES: usize = 64;
/// A term has a 16-bit cell in each colour's table.
pub(super) const BYTES_PER_TERM: usize = 4;

/// One thread's memory, kept from tile to tile.
#[derive(Default)]
pub(crate) struct Workspace {
    bulk: Bulk,
    direct: Direct,
    tables: [Tables; 2],
}

/// Gives a tile's subtotal, or `None` if a cell was too narrow for it.
pub(super) struct CountTile<'a> {
    pub(super) board: &'a Board,
    pub(super) tile: &'a Tile,
    pub(super) choose: Chooser,
    pub(super) workspace: &'a mut Workspace,
    pub(super) cancel: &'a CancelToken,
}

impl Kernel for CountTile<'_> {
    type Output = Result<Option<u128>, Stopped>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { board, tile, choose, workspace: Workspace { bulk, direct, tables }, cancel } =
            self;
        let terms = Terms::new(board, tile);
        let colours = colours(board, tile, &terms);
        for (colour, tables) in colours.iter().zip(tables.iter_mut()) {
            // One spare line for each member follows those of the index.
            tables.reset(colour.blocks::<S>(), colour.line(colour.index.len + 1, 0) * S::u8s::LEN);
            let quarter = Quarter {
                size: board.size(),
                queens: colour.odd_queens(),
                even_queens: bits::len(colour.lane_rows[0]),
                members: colour.family.len(),
            };
            outlined(
                simd,
                #[inline(always)]
                || match choose(quarter) {
                    Strategy::Direct => direct.fill(simd, colour, tables, cancel),
                    Strategy::Bulk(division) => bulk.fill(simd, colour, division, tables, cancel),
                },
            )?;
            if tables.overflowed() {
                return Ok(None);
            }
            tables.clear_unused(colour.blocks::<S>());
        }
        product::sum(simd, &terms, (&colours[0], &tables[0]), (&colours[1], &tables[1]), cancel)
            .map(Some)
    }
}

/// The light queens, and the dark ones, which have the other rows and columns.
fn colours<'a>(board: &'a Board, tile: &Tile, terms: &Terms) -> [Colour<'a>; 2] {
    let (lines, width) = (bits::lowest(board.size()), board.size() / 2);
    let others = |sets: &[u32], parity: u32| -> Vec<u32> {
        sets.iter().map(|set| lines & parity & !set).collect()
    };
    let light = Colour {
        board,
        lane_rows: tile.even_rows.clone(),
        lane_columns: terms.light_lanes.iter().copied().map(bits::pack).collect(),
        family: tile.odd_rows.clone(),
        index: Index::new(width, terms.odd_columns.iter().map(|set| bits::pack(set.columns))),
    };
    let dark = Colour {
        board,
        lane_rows: others(&tile.odd_rows, ODD),
        lane_columns: others(&terms.dark_lanes, EVEN).into_iter().map(bits::pack).collect(),
        family: others(&tile.even_rows, EVEN),
        index: Index::new(
            width,
            terms.odd_columns.iter().map(|set| bits::pack(lines & ODD & !set.columns)),
        ),
    };
    [light, dark]
}
