//! How the checkerboard sum is cut into numbered tiles.
//!
//! Everything in this folder belongs to the plan: a change here gives the same total from
//! different subtotals, so it needs a new plan id.

mod cut;
mod families;
mod symmetry;
mod tile;

use std::collections::HashMap;
use std::sync::Arc;

use self::cut::Cut;
pub(super) use self::families::FAMILY_ROWS;
use self::symmetry::Symmetry;
pub(super) use self::tile::Shape;
pub(crate) use self::tile::Tile;
use crate::board::bits::{self, EVEN, ODD};

/// Families of one size.
type Families = Arc<[Vec<u32>]>;

/// The tiles that have one shape, and one core of light rows.
struct Sector {
    first_tile: u64,
    shape: Shape,
    symmetry: Symmetry,
    core: u32,
    dark_even_rows: Families,
    light_odd_rows: Families,
    even_columns: Arc<[u32]>,
}

impl Sector {
    fn tiles(&self) -> u64 {
        let strips = self.even_columns.len().div_ceil(self.shape.even_columns);
        (strips * self.dark_even_rows.len() * self.light_odd_rows.len()) as u64
    }
}

/// The tiles of a board, with those of like cost together. Each is computed from its number.
pub(crate) struct Layout {
    /// The even rows outside the window.
    outer_even_rows: u32,
    sectors: Vec<Sector>,
    tiles: u64,
}

impl Layout {
    pub(crate) fn new(size: usize, symmetric: bool) -> Self {
        let (cut, lines) = (Cut::new(size, symmetric), bits::lowest(size));
        let window = central(lines & EVEN, cut.even_window, size)
            | central(lines & ODD, cut.odd_window, size);
        let families =
            [EVEN, ODD].map(|parity| families_by_members(lines & parity & !window, size));
        let mut sectors: Vec<Sector> = (0..=size / 2)
            .flat_map(|odd_queens| {
                sectors(
                    size,
                    odd_queens,
                    Symmetry::new(size, window, odd_queens, symmetric),
                    &families,
                    cut.columns,
                )
            })
            .collect();
        sectors.sort_by_key(|sector| (sector.shape.odd_queens, sector.shape.effort()));
        let mut tiles = 0;
        for sector in &mut sectors {
            sector.first_tile = tiles;
            tiles += sector.tiles();
        }
        Self { outer_even_rows: lines & EVEN & !window, sectors, tiles }
    }

    pub(crate) fn tiles(&self) -> u64 {
        self.tiles
    }

    fn sector(&self, tile: u64) -> &Sector {
        &self.sectors[self.sectors.partition_point(|sector| sector.first_tile <= tile) - 1]
    }

    /// The last strip of columns may be a little narrower than this says.
    pub(crate) fn shape(&self, tile: u64) -> Shape {
        self.sector(tile).shape
    }

    pub(super) fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.sectors.iter().map(|sector| sector.shape)
    }

    pub(crate) fn tile(&self, number: u64) -> Tile {
        let sector = self.sector(number);
        let mut rest = (number - sector.first_tile) as usize;
        let mut digit = |base: usize| {
            let digit = rest % base;
            rest /= base;
            digit
        };
        let light_odd = &sector.light_odd_rows[digit(sector.light_odd_rows.len())];
        let dark_even = &sector.dark_even_rows[digit(sector.dark_even_rows.len())];
        let strip = sector.shape.even_columns;
        Tile {
            even_rows: dark_even
                .iter()
                .map(|dark| sector.core & EVEN | self.outer_even_rows & !dark)
                .collect(),
            odd_rows: light_odd.iter().map(|light| sector.core & ODD | light).collect(),
            even_columns: sector
                .even_columns
                .iter()
                .skip(rest * strip)
                .take(strip)
                .copied()
                .collect(),
            odd_queens: sector.shape.odd_queens,
            symmetry: sector.symmetry,
        }
    }
}

/// The sectors in which `odd_queens` light queens stand on odd rows.
fn sectors(
    size: usize,
    odd_queens: usize,
    symmetry: Symmetry,
    [even_families, odd_families]: &[Vec<Vec<Families>>; 2],
    most_columns: usize,
) -> Vec<Sector> {
    let all_columns = columns_by_spread(size, odd_queens + size % 2);
    let odd_columns = bits::combinations(bits::lowest(size / 2), odd_queens).count();
    let mut columns_by_core: HashMap<u32, Arc<[u32]>> = HashMap::new();
    let mut sectors = Vec::new();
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
                    shape: Shape {
                        odd_queens,
                        even_rows,
                        odd_rows,
                        even_columns: strip,
                        odd_columns,
                    },
                    symmetry,
                    core,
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

/// Every set of even columns, the most widely spread first. Neighbours then have about as
/// many placements, which keeps the kernel's lanes evenly filled. Twins are neighbours.
fn columns_by_spread(size: usize, queens: usize) -> Vec<u32> {
    let spread = |columns: u32| -> usize {
        let (sum, squares) =
            bits::members(columns).fold((0, 0), |(sum, squares), c| (sum + c, squares + c * c));
        queens * squares - sum * sum
    };
    let mut sets: Vec<u32> = bits::combinations(bits::lowest(size) & EVEN, queens).collect();
    sets.sort_by_cached_key(|&columns| {
        let twin = if size.is_multiple_of(2) { twin(columns, size) } else { columns };
        (std::cmp::Reverse(spread(columns) + spread(twin)), columns.min(twin), columns)
    });
    sets
}

/// The mirror image of `columns` within all the columns but 0, which stays as it is.
pub(super) fn twin(columns: u32, size: usize) -> u32 {
    columns & 1 | bits::flip(columns & !1, size) << 1
}
