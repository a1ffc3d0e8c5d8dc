//! A tile's subtotal straight from its definition, by the plain search.

use super::terms::Tile;
use crate::board::Board;
use crate::board::bits::{self, EVEN, ODD};
use crate::search::plain::{self, Row};
use crate::search::{CancelToken, Stopped};

pub(crate) fn recount(board: &Board, tile: &Tile, cancel: &CancelToken) -> Result<u128, Stopped> {
    let lines = bits::lowest(board.size());
    let mut total = 0;
    for rows in
        tile.even_rows.iter().flat_map(|even| tile.odd_rows.iter().map(move |odd| even | odd))
    {
        for &even_columns in &tile.even_columns {
            let light = tally(board, (rows & EVEN, even_columns), rows & ODD, cancel)?;
            let dark = tally(
                board,
                (lines & !rows & ODD, !even_columns & EVEN),
                lines & !rows & EVEN,
                cancel,
            )?;
            for odd_columns in bits::combinations(lines & ODD, tile.odd_queens) {
                let weight = tile.weights.of(rows, even_columns | odd_columns);
                let (light, dark) = (light[slot(odd_columns)], dark[slot(lines & !odd_columns)]);
                total += u128::from(weight) * u128::from(light) * u128::from(dark);
            }
        }
    }
    Ok(total)
}

/// Counts the placements that put `rows` in `columns` and `other_rows` in odd columns, by
/// those odd columns.
fn tally(
    board: &Board,
    (rows, columns): (u32, u32),
    other_rows: u32,
    cancel: &CancelToken,
) -> Result<Vec<u64>, Stopped> {
    let rows_in = |rows: u32, columns: u32| {
        let rows = bits::centre_out(rows, board.size()).into_iter();
        rows.map(move |index| Row { index, open: board.open_in_row(index) & columns })
    };
    let rows: Vec<Row> = rows_in(rows, columns).chain(rows_in(other_rows, ODD)).collect();
    let mut counts = vec![0; 1 << (board.size() / 2)];
    plain::for_each_placement(&rows, cancel, &mut |taken| counts[slot(taken)] += 1)?;
    Ok(counts)
}

fn slot(columns: u32) -> usize {
    bits::pack(columns & ODD) as usize
}
