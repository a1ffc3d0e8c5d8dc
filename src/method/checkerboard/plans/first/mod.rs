//! Plan `checkerboard-1`. A tile's row sets have one *core*: one part in a few central lines.

mod cut;
mod families;
mod symmetry;

use std::collections::HashMap;
use std::sync::Arc;

use self::cut::Cut;
use self::symmetry::Symmetry;
use crate::board::Board;
use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::layout::{Design, Families, Layout, Sector, Tiling};
use crate::method::checkerboard::terms::{Shape, Weights, columns_by_spread};

pub(super) const DESIGN: Design = Design { lay_out, improves: |_| true };

fn lay_out(board: &Board) -> Layout {
    let (size, symmetric) = (board.size(), board.is_open());
    let (cut, lines) = (Cut::new(size, symmetric), bits::lowest(size));
    let window =
        central(lines & EVEN, cut.even_window, size) | central(lines & ODD, cut.odd_window, size);
    let families = [EVEN, ODD].map(|parity| families_by_members(lines & parity & !window, size));
    let class = |odd_queens: usize| {
        let symmetry = Symmetry::new(size, window, odd_queens, symmetric);
        class_sectors(size, odd_queens, symmetry, &families, cut.columns)
    };
    Layout::Tiles(Tiling::new((0..=size / 2).flat_map(class).collect()))
}

/// The sectors in which `odd_queens` light queens stand on odd rows.
fn class_sectors(
    size: usize,
    odd_queens: usize,
    symmetry: Symmetry,
    [even_families, odd_families]: &[Vec<Vec<Families>>; 2],
    most_columns: usize,
) -> Vec<Sector> {
    let all_columns = columns_by_spread(size, odd_queens + size % 2);
    let odd_columns = bits::combinations(bits::lowest(size / 2), odd_queens).count();
    let mut columns_by_core: HashMap<u32, Arc<[u32]>> = HashMap::new();
    let outer_even_rows = bits::lowest(size) & EVEN & !symmetry.core(!0);
    let (mut sectors, weights) = (Vec::new(), Arc::new(symmetry) as Arc<dyn Weights>);
    for core in bits::subsets(symmetry.core(!0)).filter(|&core| symmetry.counts_rows(core)) {
        let even_columns = columns_by_core.entry(core & EVEN).or_insert_with(|| {
            all_columns
                .iter()
                .copied()
                .filter(|&columns| symmetry.counts_columns(core & EVEN, columns))
                .collect()
        });
        if even_columns.is_empty() {
            continue;
        }
        let strip = even_columns.len().div_ceil(even_columns.len().div_ceil(most_columns));
        for dark_even_rows in
            beyond_core(even_families, size / 2 - odd_queens, symmetry.core(!core & EVEN))
        {
            for light_odd_rows in beyond_core(odd_families, odd_queens, core & ODD) {
                let (even_rows, odd_rows) = (dark_even_rows[0].len(), light_odd_rows[0].len());
                sectors.push(Sector {
                    first_tile: 0,
                    order: None,
                    shape: Shape {
                        odd_queens,
                        even_rows,
                        odd_rows,
                        even_columns: strip,
                        odd_columns,
                        counted_odd_columns: odd_columns,
                    },
                    weights: Arc::clone(&weights),
                    light_rows: core | outer_even_rows,
                    dark_even_rows: Arc::clone(dark_even_rows),
                    light_odd_rows: Arc::clone(light_odd_rows),
                    even_columns: Arc::clone(even_columns),
                });
            }
        }
    }
    sectors
}

/// The families of outer rows that bring `core` up to `queens` rows.
fn beyond_core(by_members: &[Vec<Families>], queens: usize, core: u32) -> &[Families] {
    let members = queens.checked_sub(bits::len(core));
    members.and_then(|members| by_members.get(members)).map_or(&[], Vec::as_slice)
}

/// The `count` most central of `lines`, less one if its mirror image would be left out.
fn central(lines: u32, count: usize, size: usize) -> u32 {
    let chosen = bits::from_members(bits::centre_out(lines, size).into_iter().take(count));
    if size % 2 == 1 { chosen & bits::flip(chosen, size) } else { chosen }
}

/// The families of the subsets of `rows`, by the size of the subset and then of the family.
/// They share central rows by preference, since a central queen attacks most.
fn families_by_members(rows: u32, size: usize) -> Vec<Vec<Families>> {
    let rows = bits::centre_out(rows, size);
    let to_rows = |set: &u32| bits::from_members(bits::members(*set).map(|index| rows[index]));
    let to_families = |alike: &[Vec<u32>]| {
        alike.iter().map(|family| family.iter().map(to_rows).collect()).collect()
    };
    (0..=rows.len())
        .map(|members| {
            let families = families::families(rows.len(), members);
            families.chunk_by(|one, other| one.len() == other.len()).map(to_families).collect()
        })
        .collect()
}
