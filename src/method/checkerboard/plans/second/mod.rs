//! Plan `checkerboard-2`. A tile's even rows have one *rank*, and no other lines rank above it.

mod families;
mod ranking;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::families::families;
use self::ranking::Ranking;
use crate::board::Board;
use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::layout::{Design, Families, Layout, Sector, Tiling};
use crate::method::checkerboard::terms::{Shape, Weights, columns_by_spread};

/// The pairs of lines in a rank. More leave fewer ties, which are counted twice, but smaller
/// families of even rows.
fn ranked_pairs(size: usize) -> usize {
    match size {
        ..=19 | 21 | 23 | 25 => 2.min(size.div_ceil(2) / 2),
        24 | 28 | 32 => 4,
        _ => 3,
    }
}

/// The most sets of even columns in a tile. Wider strips share more work, but give fewer units.
fn widest_strip(size: usize, symmetric: bool, odd_queens: usize) -> usize {
    match (size, symmetric) {
        // These tiles are the longest by far, and would keep 64 threads waiting at the end.
        (22, true) if odd_queens >= 7 => 16,
        (17..=19 | 22..=26, _) | (27, true) => 64,
        (..=21, _) | (28, true) | (27, false) => 128,
        (29, true) => 256,
        (30, true) | (28, false) => 512,
        _ => usize::MAX,
    }
}

pub(super) const DESIGN: Design = Design { lay_out, improves: |_| true };

fn lay_out(board: &Board) -> Layout {
    let (size, symmetric) = (board.size(), board.is_symmetric());
    let class = |odd_queens: usize| {
        let ranking = Ranking::new(size, symmetric.then(|| ranked_pairs(size)), odd_queens);
        class_sectors(size, odd_queens, ranking, widest_strip(size, symmetric, odd_queens))
    };
    Layout::Tiles(Tiling::new(
        (0..=size / 2).flat_map(class).map(Sector::sorted_by_spread).collect(),
    ))
}

/// The sectors in which `odd_queens` light queens stand on odd rows.
fn class_sectors(
    size: usize,
    odd_queens: usize,
    ranking: Ranking,
    widest_strip: usize,
) -> Vec<Sector> {
    let (even_lines, odd_lines) = (bits::lowest(size) & EVEN, bits::lowest(size) & ODD);
    let even_sets = columns_by_spread(size, odd_queens + size % 2);
    let odd_sets: Vec<u32> = bits::combinations(odd_lines, odd_queens).collect();
    let mut dark_even_rows: BTreeMap<(u32, u32), Vec<u32>> = BTreeMap::new();
    for &rows in even_sets.iter().filter(|&&rows| ranking.own_weight(rows) > 0) {
        let alike = dark_even_rows.entry((ranking.rank(rows), ranking.own_weight(rows)));
        alike.or_default().push(even_lines ^ rows);
    }

    let (mut sectors, mut known) = (Vec::new(), BTreeMap::<Vec<u32>, Vec<Families>>::new());
    let weights: Arc<dyn Weights> = Arc::new(ranking);
    for ((rank, _), dark_even_rows) in dark_even_rows {
        let counts = |columns: &u32| ranking.even_columns_weight(rank, *columns) > 0;
        let even_columns: Arc<[u32]> = even_sets.iter().copied().filter(counts).collect();
        let counts = |columns: &&u32| ranking.odd_columns_weight(rank, **columns) > 0;
        let counted_odd_columns = odd_sets.iter().filter(counts).count();
        let strip = even_columns.len().div_ceil(even_columns.len().div_ceil(widest_strip));
        let mut odd_families = Vec::new();
        for weight in [1, 2] {
            let has_weight = |rows: &u32| ranking.odd_rows_weight(rank, *rows) == weight;
            let sets: Vec<u32> = odd_sets.iter().copied().filter(has_weight).collect();
            let grouped = |sets: &Vec<u32>| families(sets.iter().copied(), odd_lines, size);
            odd_families.extend_from_slice(known.entry(sets).or_insert_with_key(grouped));
        }
        for dark_even_rows in families(dark_even_rows.into_iter(), even_lines, size) {
            sectors.extend(odd_families.iter().map(|light_odd_rows| Sector {
                first_tile: 0,
                shape: Shape {
                    odd_queens,
                    even_rows: dark_even_rows[0].len(),
                    odd_rows: light_odd_rows[0].len(),
                    even_columns: strip,
                    odd_columns: odd_sets.len(),
                    counted_odd_columns,
                },
                weights: Arc::clone(&weights),
                light_rows: even_lines,
                dark_even_rows: Arc::clone(&dark_even_rows),
                light_odd_rows: Arc::clone(light_odd_rows),
                even_columns: Arc::clone(&even_columns),
                order: None,
            }));
        }
    }
    sectors
}
