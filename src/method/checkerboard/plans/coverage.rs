//! Every plan gives every orbit of terms its right weight, on every board up to n = 32.
//!
//! Give each row and column a random number for when it is light, and one for when it is dark. A
//! term's *mark* is the product of its lines' numbers, summed over its eight images. Marks are
//! equal within an orbit, and independent polynomials across orbits. So the weighted marks add up
//! to those of all terms only if each orbit has its own size as its weight, but for a chance of
//! about 2⁻⁵⁵. Products factor, so this takes a sector or a cut at a time, and not a term.

use std::collections::HashMap;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::board::MAX_SIZE;
use crate::board::Square;
use crate::board::bits::{self, EVEN, ODD};
use crate::method::checkerboard::layout::{Sector, Tiling, Walks};
use crate::method::checkerboard::terms::{Cut, Tile};

const PRIME: u128 = (1 << 61) - 1;

/// One value for each image.
type Marks = [u128; 8];

/// Congruent modulo the prime, and under 2⁶², without a division.
fn reduced(number: u128) -> u128 {
    let once = (number & PRIME) + (number >> 61);
    (once & PRIME) + (once >> 61)
}

fn sum(all: impl Iterator<Item = Marks>) -> Marks {
    let mut sum = [0; 8];
    for marks in all {
        for image in 0..8 {
            sum[image] += marks[image];
        }
    }
    sum.map(reduced)
}

fn product(all: &[Marks]) -> Marks {
    let mut product = [1; 8];
    for marks in all {
        for image in 0..8 {
            product[image] = reduced(product[image] * marks[image]);
        }
    }
    product
}

/// The marks of each packed set of even rows, odd rows, even columns and odd columns.
fn marks(size: usize, images: usize) -> [Vec<Marks>; 4] {
    let mut random = Pcg64::seed_from_u64(7);
    let numbers: [[[u128; 2]; MAX_SIZE]; 2] =
        [(); 2].map(|()| [(); MAX_SIZE].map(|()| [(); 2].map(|()| random.random_range(0..PRIME))));
    let line = |axis: usize, line: usize, is_light: bool| -> Marks {
        std::array::from_fn(|image| {
            let (flips, transposes) = ([image & 1, image >> 1 & 1], image >> 2);
            let swaps_colours = (flips[0] + flips[1]) * (size - 1) % 2 == 1;
            let line = if flips[axis] == 1 { size - 1 - line } else { line };
            u128::from(image < images)
                * numbers[axis ^ transposes][line][usize::from(is_light != swaps_colours)]
        })
    };
    [(0, EVEN), (0, ODD), (1, EVEN), (1, ODD)].map(|(axis, parity)| {
        bits::members(bits::lowest(size) & parity).fold(vec![[1; 8]], |sets, next| {
            let with =
                |is_light| sets.iter().map(move |&set| product(&[set, line(axis, next, is_light)]));
            with(false).chain(with(true)).collect()
        })
    })
}

fn covers(board: &Board, layout: &Layout) -> bool {
    let size = board.size();
    let marks = marks(size, if board.is_symmetric() { 8 } else { 1 });
    let of = |kind: usize, set: u32| marks[kind][bits::pack(set) as usize];
    let sets = |parity: u32, queens: usize| bits::combinations(bits::lowest(size) & parity, queens);
    let class = |k: usize| {
        let all = |kind: usize| {
            let (parity, queens) =
                if kind.is_multiple_of(2) { (EVEN, k + size % 2) } else { (ODD, k) };
            sum(sets(parity, queens).map(|set| of(kind, set)))
        };
        product(&[0, 1, 2, 3].map(all))
    };

    let found = match layout {
        Layout::Tiles(tiling) => tile_marks(size, tiling, of),
        Layout::Cuts(walks) => cut_marks(walks, of),
    };
    let total = |marks: Marks| marks.iter().sum::<u128>() % PRIME;
    total(found) == total(sum((0..=size / 2).map(class)))
}

fn cut_marks(walks: &Walks, of: impl Fn(usize, u32) -> Marks) -> Marks {
    let columns = |cut: &Cut| {
        let by_rank = |kind: usize| {
            let ranks = cut.ranks.sets_by_rank[cut.odd_ranks()].iter();
            Vec::from_iter(ranks.map(|sets| sum(sets.iter().map(|&set| of(kind, set)))))
        };
        let (even, odd) = (by_rank(2), by_rank(3));
        sum(cut.even_ranks.clone().map(|even_rank| {
            let weighted = |odd_rank: usize| {
                odd[odd_rank].map(|mark| mark * u128::from(cut.columns_weight(even_rank, odd_rank)))
            };
            product(&[even[even_rank], sum(cut.odd_ranks().map(weighted))])
        }))
    };
    let mut known = HashMap::new();
    sum((0..walks.cuts()).map(|unit| {
        let cut = walks.cut(unit);
        let key = (Arc::as_ptr(&cut.ranks), cut.rank(), cut.even_ranks.clone());
        let weighted =
            |&rows: &u32| of(1, rows).map(|mark| mark * u128::from(cut.rows_weight(rows)));
        let odd_rows = sum(cut.odd_rows.iter().map(weighted));
        product(&[
            of(0, cut.even_rows),
            odd_rows,
            *known.entry(key).or_insert_with(|| columns(&cut)),
        ])
    }))
}

fn tile_marks(size: usize, tiling: &Tiling, of: impl Fn(usize, u32) -> Marks) -> Marks {
    let sets = |parity: u32, queens: usize| bits::combinations(bits::lowest(size) & parity, queens);
    let (mut odd_columns, mut kinds, mut columns) =
        (HashMap::new(), HashMap::new(), HashMap::new());
    let sector = |sector: &Sector| {
        let (first, weights) = (sector.tile(sector.first_tile), &sector.weights);
        let (rows, k) = (first.even_rows[0] | first.odd_rows[0], first.odd_queens);
        let by_window = odd_columns.entry(k).or_insert_with(|| {
            let mut by_window = HashMap::new();
            for set in sets(ODD, k) {
                let marks = by_window.entry(set & weights.window()).or_insert([0; 8]);
                *marks = sum([*marks, of(3, set)].into_iter());
            }
            by_window
        });
        // A list of columns is shared only by sectors that sort it into the same kinds.
        let list = Arc::as_ptr(&sector.even_columns);
        let kinds: &Vec<(u32, Marks)> = kinds.entry(list).or_insert_with(|| {
            let mut by_kind: HashMap<_, Vec<u32>> = HashMap::new();
            for &set in &*sector.even_columns {
                by_kind.entry(weights.kind(rows, set)).or_default().push(set);
            }
            by_kind
                .values()
                .map(|sets| (sets[0], sum(sets.iter().map(|&set| of(2, set)))))
                .collect()
        });
        // Sectors that differ only in the sizes of their families have the same weights.
        let scale = by_window.keys().map(|odd| weights.of(rows, kinds[0].0 | odd)).max();
        let columns = *columns.entry((list, sector.light_rows, scale)).or_insert_with(|| {
            sum(kinds.iter().map(|&(even, even_marks)| {
                let weighted = |(odd, &marks): (&u32, &Marks)| {
                    product(&[marks, [weights.of(rows, even | odd).into(); 8]])
                };
                product(&[even_marks, sum(by_window.iter().map(weighted))])
            }))
        });
        let even = sector
            .dark_even_rows
            .iter()
            .flatten()
            .map(|dark| of(0, sector.light_rows & EVEN & !dark));
        let odd = sector
            .light_odd_rows
            .iter()
            .flatten()
            .map(|light| of(1, sector.light_rows & ODD | light));
        product(&[sum(even), sum(odd), columns])
    };
    sum(tiling.sectors.iter().map(sector))
}

/// What `covers` takes on trust: that a sector's tiles are its lists' product, that its rows all
/// give the same weights, and that a weight depends on no more than a kind and the window.
fn spot_check(size: usize, layout: &Tiling) {
    let mut random = Pcg64::seed_from_u64(8);
    for _ in 0..10 {
        let number = random.random_range(0..layout.tiles());
        let (sector, tile) = (layout.sector(number), layout.tile(number));
        let (first, weights) = (sector.tile(sector.first_tile), tile.weights);
        let rows = first.even_rows[0] | first.odd_rows[0];
        let mut pick = |sets: &[u32]| sets[random.random_range(0..sets.len())];
        let odd_sets =
            Vec::from_iter(bits::combinations(bits::lowest(size) & ODD, tile.odd_queens));
        for _ in 0..20 {
            let (even, odd) = (pick(&tile.even_columns), pick(&odd_sets));
            let alike = sector
                .even_columns
                .iter()
                .find(|&&set| weights.kind(rows, set) == weights.kind(rows, even));
            let found = weights.of(pick(&tile.even_rows) | pick(&tile.odd_rows), even | odd);
            assert_eq!(found, weights.of(rows, alike.unwrap() | odd & weights.window()));
        }
    }
    let small = Vec::from_iter(layout.sectors.iter().filter(|sector| sector.tiles() <= 500));
    let sector = small[random.random_range(0..small.len())];
    let size_of = |tile: Tile| tile.even_rows.len() * tile.odd_rows.len() * tile.even_columns.len();
    let tiles = (0..sector.tiles()).map(|tile| layout.tile(sector.first_tile + tile));
    let rows = sector.dark_even_rows.concat().len() * sector.light_odd_rows.concat().len();
    assert_eq!(tiles.map(size_of).sum::<usize>(), rows * sector.even_columns.len());
}

#[test]
fn every_orbit_has_its_weight_in_every_plan_at_every_size() {
    for size in 1..=MAX_SIZE {
        let open = Board::new(size).unwrap();
        for board in [open.clone(), open.with_block(Square::new(1, 1)).unwrap()] {
            for edition in Edition::all() {
                let layout = edition.lay_out(&board);
                assert!(
                    covers(&board, &layout),
                    "n = {size}, {edition:?}, open: {}",
                    board.is_open()
                );
                if let Layout::Tiles(tiling) = &layout {
                    spot_check(size, tiling);
                }
            }
        }
    }
}

#[test]
fn a_lost_sector_or_an_unearned_symmetry_shows() {
    let open = Board::new(14).unwrap();
    let blocked = open.clone().with_block(Square::new(1, 1)).unwrap();
    assert!(Edition::all().all(|edition| !covers(&blocked, &edition.lay_out(&open))));
    let Layout::Tiles(mut tiling) = Edition::numbered(2).lay_out(&open) else { panic!() };
    tiling.sectors.pop();
    assert!(!covers(&open, &Layout::Tiles(tiling)));
}
