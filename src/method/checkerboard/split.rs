//! Cutting a unit into pieces with the same sum.

use super::terms::{Cut, Shape, Tile};

/// A smaller family shares too little of its work, so then the columns are halved instead.
const FEWEST_MEMBERS: usize = 8;

/// Cuts a tile into strips, each with no more than the `most` sets of even columns.
pub(crate) fn split_tile(tile: &Tile, most: usize) -> Option<Vec<Tile>> {
    let pieces = tile.even_columns.len().div_ceil(most);
    let with_columns = |columns: &[u32]| tile.part(&tile.even_rows, &tile.odd_rows, columns);
    (pieces > 1).then(|| {
        tile.even_columns
            .chunks(tile.even_columns.len().div_ceil(pieces))
            .map(with_columns)
            .collect()
    })
}

/// Halves a cut whose cells could not all be held. Every cut of a walk is halved alike.
pub(crate) fn split_cut(cut: &Cut, holds: impl FnOnce(Shape) -> bool) -> Option<[Cut; 2]> {
    let (members, ranks) = (cut.odd_rows.len(), cut.even_ranks.clone());
    if holds(cut.shape()) {
        None
    } else if members < 2 * FEWEST_MEMBERS && ranks.len() > 1 {
        let middle = ranks.start.midpoint(ranks.end);
        Some(
            [ranks.start..middle, middle..ranks.end]
                .map(|even_ranks| Cut { even_ranks, ..cut.clone() }),
        )
    } else {
        let halves: [&[u32]; 2] = cut.odd_rows.split_at(members.div_ceil(2)).into();
        (members > 1).then(|| halves.map(|rows| Cut { odd_rows: rows.to_vec(), ..cut.clone() }))
    }
}

/// Cuts a tile into its single sets of rows, or one of those into its single sets of even columns.
pub(crate) fn split_finely(tile: &Tile) -> Option<Vec<Tile>> {
    let piece = |even: u32, odd: u32, columns: &[u32]| tile.part(&[even], &[odd], columns);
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
