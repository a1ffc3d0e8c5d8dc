//! Method `checkerboard`: count the light and the dark queens apart, and multiply.
//!
//! Queens on light squares (r + c even) and on dark ones share no diagonal. So with R the
//! rows and C the columns of the light queens,
//!
//! ```text
//! Q(n) = Σ_R Σ_C Light[R, C] · Dark[not R, not C]
//! ```
//!
//! where each factor counts the placements on one colour. `layout` cuts the sum into tiles,
//! `kernel` counts a tile fast, and `reference` counts it plainly.

pub(crate) mod kernel;
mod layout;
mod reference;
#[cfg(test)]
mod tests;

use self::kernel::{BYTES_PER_TERM, Chooser, CountTile, Quarter, Workspace};
pub(crate) use self::layout::{Layout, Tile};
pub(crate) use self::reference::recount;
use crate::board::{Board, bits};
use crate::search::{Backend, CancelToken, Stopped};

/// The most that one piece's tables take. With the script, a thread stays under 500 MB.
const TABLE_BYTES: usize = 300 << 20;
/// What a thread needs besides tables and script, at the most.
const SCRATCH_BYTES: usize = 32 << 20;

/// How many sets of even columns fit in one piece.
fn piece_columns(row_sets: usize, odd_columns: usize) -> usize {
    (TABLE_BYTES / (row_sets * odd_columns * BYTES_PER_TERM)).max(1)
}

/// Cuts a tile whose tables would be too large into strips of even columns.
pub(crate) fn split(board: &Board, tile: &Tile) -> Option<Vec<Tile>> {
    let odd_columns = bits::combinations(bits::lowest(board.size() / 2), tile.odd_queens).count();
    let most = piece_columns(tile.even_rows.len() * tile.odd_rows.len(), odd_columns);
    let pieces = tile.even_columns.len().div_ceil(most);
    let with_columns = |columns: &[u32]| Tile {
        even_rows: tile.even_rows.clone(),
        odd_rows: tile.odd_rows.clone(),
        even_columns: columns.to_vec(),
        ..*tile
    };
    (pieces > 1).then(|| {
        tile.even_columns
            .chunks(tile.even_columns.len().div_ceil(pieces))
            .map(with_columns)
            .collect()
    })
}

/// Cuts a tile into its single sets of rows.
pub(crate) fn split_by_rows(tile: &Tile) -> Option<Vec<Tile>> {
    let with_rows = |even: u32, odd: u32| Tile {
        even_rows: vec![even],
        odd_rows: vec![odd],
        even_columns: tile.even_columns.clone(),
        ..*tile
    };
    let pieces = tile
        .even_rows
        .iter()
        .flat_map(|&even| tile.odd_rows.iter().map(move |&odd| with_rows(even, odd)));
    (tile.even_rows.len() * tile.odd_rows.len() > 1).then(|| pieces.collect())
}

pub(crate) fn count(
    board: &Board,
    tile: &Tile,
    (backend, choose): (Backend, Chooser),
    workspace: &mut Workspace,
    cancel: &CancelToken,
) -> Result<u128, Stopped> {
    match backend.run(CountTile { board, tile, choose, workspace, cancel })? {
        Some(subtotal) => Ok(subtotal),
        // A cell passed 16 bits. Slow is better than wrong.
        None => recount(board, tile, cancel),
    }
}

/// An upper estimate of one thread's memory.
pub(crate) fn memory_per_thread(board: &Board, layout: &Layout) -> usize {
    let (size, mut tables, mut script) = (board.size(), 0, 0);
    for shape in layout.shapes() {
        let row_sets = shape.even_rows * shape.odd_rows;
        let columns = shape.even_columns.min(piece_columns(row_sets, shape.odd_columns));
        tables = tables.max(row_sets * columns * shape.odd_columns * BYTES_PER_TERM);
        let (light, dark) = (shape.odd_queens, size / 2 - shape.odd_queens);
        for quarter in [
            Quarter { size, queens: light, even_queens: light + size % 2, members: shape.odd_rows },
            Quarter { size, queens: dark, even_queens: dark, members: shape.even_rows },
        ] {
            script = script.max(kernel::script_bytes(quarter));
        }
    }
    tables + script + tables.min(SCRATCH_BYTES)
}
