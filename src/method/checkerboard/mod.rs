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

mod cost;
pub(crate) mod kernel;
mod layout;
mod reference;
mod room;
#[cfg(test)]
mod tests;

pub(crate) use self::cost::cost;
use self::kernel::{CountTile, Tuning, Workspace};
pub(crate) use self::layout::{Edition, Layout, Tile};
pub(crate) use self::reference::recount;
pub(crate) use self::room::Room;
use crate::board::{Board, bits};
use crate::search::{Backend, CancelToken, Stopped};

/// Cuts a tile whose tables would be too large into strips of even columns.
pub(crate) fn split(board: &Board, tile: &Tile, room: Room) -> Option<Vec<Tile>> {
    let odd_columns = bits::combinations(bits::lowest(board.size() / 2), tile.odd_queens).count();
    let most = room.columns([tile.even_rows.len(), tile.odd_rows.len()], odd_columns);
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

/// Cuts a tile into its single sets of rows, or one of those into its single sets of even columns.
pub(crate) fn split_finely(tile: &Tile) -> Option<Vec<Tile>> {
    let piece = |even: u32, odd: u32, columns: &[u32]| Tile {
        even_rows: vec![even],
        odd_rows: vec![odd],
        even_columns: columns.to_vec(),
        ..*tile
    };
    let Tile { even_rows, odd_rows, even_columns, .. } = tile;
    let pieces: Vec<Tile> = match (&even_rows[..], &odd_rows[..]) {
        (&[even], &[odd]) => {
            even_columns.chunks(1).map(|columns| piece(even, odd, columns)).collect()
        }
        _ => even_rows
            .iter()
            .flat_map(|&even| odd_rows.iter().map(move |&odd| piece(even, odd, even_columns)))
            .collect(),
    };
    (pieces.len() > 1).then_some(pieces)
}

pub(crate) fn count(
    board: &Board,
    tile: &Tile,
    (backend, tuning): (Backend, Tuning),
    workspace: &mut Workspace,
    cancel: &CancelToken,
) -> Result<u128, Stopped> {
    backend.run(CountTile { board, tile, tuning, workspace, cancel })
}
