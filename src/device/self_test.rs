//! Trying a device against the CPU, with the very kernels that it uses: before its first unit, and
//! again before any subtotal of its own is saved.

use std::sync::Arc;

use super::failure::Failure;
use super::workspace::Workspace;
use crate::board::Board;
use crate::board::bits::{self, ODD};
use crate::error::Error;
use crate::method::checkerboard::kernel::tile::{self, CountTile};
use crate::method::checkerboard::kernel::{KernelChoice, fastest};
use crate::method::checkerboard::{Cut, Edition, Layout, Tile, Weights};
use crate::search::{Backend, CancelToken, SimdLevel, Stopped};

/// The cuts come from a board so small that the weakest device is quick.
const WALK_SIZE: usize = 16;
/// Enough to meet held cells of which only some are cleared.
const CUTS: usize = 3;
/// What the CPU's kernels may take for a script, and for a colour's tables.
const CPU_BYTES: usize = 16 << 20;

/// Work for every kernel, and the CPU's subtotals for it.
pub(super) struct SelfTest {
    tile: (Board, Tile, u128),
    walk: (Board, Vec<(Cut, u128)>),
}

/// Gives a weight only to the terms whose odd columns are all among these, which keeps a large board quick.
#[derive(Debug)]
struct Within(u32);

impl Weights for Within {
    fn of(&self, _rows: u32, columns: u32) -> u32 {
        if columns & ODD & !self.0 == 0 { 1 + (columns >> 1 & 1) } else { 0 }
    }

    fn kind(&self, _rows: u32, _even_columns: u32) -> (u32, u32) {
        (0, 0)
    }

    fn window(&self) -> u32 {
        ODD & !self.0 | 2
    }
}

/// A few terms of the largest board, with blocked squares. Its lists have several chunks.
pub(super) fn long_tile() -> Result<(Board, Tile), Error> {
    let open = Board::new(32)?;
    let mut rows = vec![bits::lowest(32); 32];
    (rows[2], rows[31]) = (rows[2] & !(1 << 4), rows[31] & !(1 << 3));
    let tile = Tile {
        even_rows: vec![0x5400_5111],
        odd_rows: vec![0x2808_2a22, 0x8808_2a22, 0x2808_2a28],
        even_columns: vec![0x5000_5451, 0x4414_4111],
        odd_queens: 8,
        weights: Arc::new(Within(0x82a2_0a8a)),
    };
    Ok((open.clone().with_rows(&rows).unwrap_or(open), tile))
}

impl SelfTest {
    pub(super) fn new() -> Result<Self, Error> {
        let (backend, mut workspace) =
            (Backend::new(SimdLevel::best())?, tile::Workspace::default());
        let mut on_cpu = |board: &Board, tile: &Tile| {
            let (choice, cancel) =
                (KernelChoice::new(fastest, CPU_BYTES, CPU_BYTES), &CancelToken::new());
            let subtotal =
                backend.run(CountTile { board, tile, choice, workspace: &mut workspace, cancel });
            subtotal.map_err(|Stopped| Error::Cancelled)
        };
        let ((board, tile), small, mut cuts) = (long_tile()?, Board::new(WALK_SIZE)?, Vec::new());
        let subtotal = on_cpu(&board, &tile)?;
        if let Layout::Cuts(walks) = Edition::numbered(3).lay_out(&small) {
            let all = (0..walks.cuts()).map(|unit| walks.cut(unit));
            let is_rich =
                |cut: &Cut| 4 * bits::len(cut.even_rows) == WALK_SIZE && cut.odd_rows.len() > 8;
            for cut in all.filter(is_rich).take(CUTS) {
                let tiles = cut.tiles().into_iter().map(|tile| on_cpu(&small, &tile));
                let subtotal = tiles.sum::<Result<u128, Error>>()?;
                cuts.push((cut, subtotal));
            }
        }
        Ok(Self { tile: (board, tile, subtotal), walk: (small, cuts) })
    }

    /// Fails unless the workspace agrees, with whole batches and with lanes that are cut up.
    pub(super) fn run(&self, workspace: &mut Workspace, stop: &CancelToken) -> Result<(), Failure> {
        let expect = |found: u128, expected: &u128| {
            if found == *expected { Ok(()) } else { Err(Failure::SelfTest) }
        };
        let ((board, tile, subtotal), (small, cuts)) = (&self.tile, &self.walk);
        workspace.aside(|workspace| {
            workspace.reset_paces(f64::MAX);
            expect(workspace.count_tile(board, tile, stop)?, subtotal)?;
            workspace.reset_paces(0.5);
            cuts.iter().try_for_each(|(cut, subtotal)| {
                expect(workspace.count_cut(small, cut, stop)?, subtotal)
            })
        })
    }

    #[cfg(test)]
    pub(super) fn subtotals(&self) -> Vec<u128> {
        self.walk.1.iter().map(|&(_, subtotal)| subtotal).chain([self.tile.2]).collect()
    }
}
