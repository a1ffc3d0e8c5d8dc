use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{KERNELS, NARROW_KERNELS};
use crate::board::{Board, Square, bits};
use crate::method::checkerboard::kernel::KernelChoice;
use crate::method::checkerboard::kernel::tile::{CountTile, Workspace, lane_columns};
use crate::method::checkerboard::layout::Tiling;
use crate::method::checkerboard::{Budget, Edition, Layout, Tile, recount};
use crate::search::{Backend, CancelToken};

fn tiling(board: &Board, edition: usize) -> Tiling {
    let Layout::Tiles(tiling) = Edition::numbered(edition).lay_out(board) else { panic!() };
    tiling
}

/// Runs every kernel on every back end. One workspace serves them all, so leftovers show.
fn checked_count(
    board: &Board,
    tile: &Tile,
    kernels: &[(&str, KernelChoice)],
    workspace: &mut Workspace,
) -> u128 {
    let cancel = &CancelToken::new();
    let expected = recount(board, tile, cancel).unwrap();
    for backend in Backend::all() {
        for &(name, choice) in kernels {
            let found = backend.run(CountTile { board, tile, choice, workspace, cancel });
            assert_eq!(found, Ok(expected), "n = {}, {name}, {backend:?}, {tile:?}", board.size());
        }
    }
    expected
}

fn checked_total(board: &Board) -> u128 {
    let mut workspace = Workspace::default();
    let [first, second] = [1, 2].map(|edition| {
        let layout = tiling(board, edition);
        let tiles = (0..layout.tiles()).map(|tile| layout.tile(tile));
        tiles.map(|tile| checked_count(board, &tile, &KERNELS, &mut workspace)).sum()
    });
    assert_eq!(first, second);
    second
}

fn open_layout(size: usize) -> Tiling {
    tiling(&Board::new(size).unwrap(), 2)
}

/// A tile with two whole families, cut to a few columns.
fn whole_families(size: usize, odd_queens: usize, columns: usize) -> Tile {
    let layout = open_layout(size);
    let is_whole = |&tile: &u64| {
        let shape = layout.shape(tile);
        shape.odd_queens == odd_queens && shape.odd_rows == 20 && shape.even_rows >= 10
    };
    let mut tile = layout.tile((0..layout.tiles()).rfind(is_whole).unwrap());
    tile.even_columns.truncate(columns);
    tile
}

/// A corner of a random tile in which the colours have about as many queens.
fn small_piece(
    layout: &Tiling,
    size: usize,
    members: usize,
    columns: usize,
    random: &mut Pcg64,
) -> Tile {
    loop {
        let mut tile = layout.tile(random.random_range(0..layout.tiles()));
        if (4 * tile.odd_queens).abs_diff(size) <= 3 {
            tile.even_rows.truncate(members);
            tile.odd_rows.truncate(members);
            tile.even_columns.truncate(columns);
            return tile;
        }
    }
}

/// A tile of a board with no symmetry, whose weights are all 1 whatever its size.
fn unweighted_tile() -> Tile {
    let board = Board::new(4).unwrap().with_block(Square::new(1, 2)).unwrap();
    tiling(&board, 2).tile(0)
}

fn random_tile(size: usize, random: &mut Pcg64) -> Tile {
    let odd_queens = size / 4;
    let mut set = |parity: u32, queens: usize| loop {
        let set = random.random::<u32>() & bits::lowest(size) & parity;
        if bits::len(set) == queens {
            return set;
        }
    };
    let even_queens = odd_queens + size % 2;
    Tile {
        even_rows: vec![set(bits::EVEN, even_queens)],
        odd_rows: vec![set(bits::ODD, odd_queens)],
        even_columns: vec![set(bits::EVEN, even_queens), set(bits::EVEN, even_queens)],
        odd_queens,
        ..unweighted_tile()
    }
}

fn check_pieces(board: &Board, members: usize, columns: usize, kernels: &[(&str, KernelChoice)]) {
    let (layout, mut random) = (open_layout(board.size()), Pcg64::seed_from_u64(2));
    let mut piece = || small_piece(&layout, board.size(), members, columns, &mut random);
    while checked_count(board, &piece(), kernels, &mut Workspace::default()) == 0 {}
}

#[test]
fn every_unit_of_a_small_board_equals_the_plain_search() {
    for (size, solutions) in
        [(0, 1), (1, 1), (2, 0), (3, 0), (4, 2), (7, 40), (10, 724), (13, 73_712), (14, 365_596)]
    {
        assert_eq!(checked_total(&Board::new(size).unwrap()), solutions);
    }
}

#[test]
fn blocked_squares_are_honoured_unit_by_unit() {
    let mut random = Pcg64::seed_from_u64(3);
    for (size, blocked) in [(6, 0.1), (11, 0.1), (12, 0.3), (13, 0.05), (14, 0.6)] {
        checked_total(&Board::new(size).unwrap().thinned(blocked, &mut random));
    }
}

#[test]
fn fixed_queens_are_honoured_unit_by_unit() {
    let mut random = Pcg64::seed_from_u64(5);
    for size in 12..=14 {
        let mut square =
            || Square::new(random.random_range(1..=size), random.random_range(1..=size));
        let board = Board::new(size as usize).unwrap().with_queen(square()).unwrap();
        assert!(checked_total(&board.clone().with_block(square()).unwrap_or(board)) > 0);
    }
}

#[test]
fn twins_share_their_cells() {
    let (board, mut tile) = (Board::new(20).unwrap(), whole_families(20, 5, usize::MAX));
    tile.even_rows.truncate(2);
    tile.odd_rows.truncate(2);
    let [light, dark] = lane_columns(&board, &tile);
    assert!(10 * (light + dark) < 17 * tile.even_columns.len(), "{light} and {dark} lanes");
    assert!(checked_count(&board, &tile, &KERNELS[..2], &mut Workspace::default()) > 0);
}

#[test]
fn a_board_with_all_symmetries_uses_them() {
    for (size, solutions) in [(12, 760), (15, 77_672)] {
        let row = |row: usize| bits::lowest(size) & !(1 << row | 1 << (size - 1 - row));
        let board =
            Board::new(size).unwrap().with_rows(&Vec::from_iter((0..size).map(row))).unwrap();
        let layout = tiling(&board, 2);
        assert_eq!(layout.tiles(), open_layout(size).tiles());
        let count = |tile| {
            checked_count(&board, &layout.tile(tile), &KERNELS[..2], &mut Workspace::default())
        };
        assert_eq!((0..layout.tiles()).map(count).sum::<u128>(), solutions);
    }
}

#[test]
fn a_board_with_only_some_symmetries_uses_none() {
    let open = Board::new(8).unwrap();
    let blocked = |squares: &[(u32, u32)]| {
        squares.iter().fold(open.clone(), |board, &(row, column)| {
            board.with_block(Square::new(row, column)).unwrap()
        })
    };
    let (mirrors, turns) = ([(1, 2), (1, 7), (8, 2), (8, 7)], [(1, 2), (2, 8), (8, 7), (7, 1)]);
    for board in [blocked(&mirrors), blocked(&turns), blocked(&[(1, 2), (2, 1), (8, 7), (7, 8)])] {
        assert!(!board.is_symmetric());
        checked_total(&board);
    }
}

#[test]
fn cells_that_are_too_narrow_spill_and_still_count() {
    // Irregular, widely spread lines have many placements in both colours.
    let board = Board::new(28).unwrap();
    let tile = Tile {
        even_rows: vec![0x4114051],
        odd_rows: vec![0x2882282, 0x8882282],
        even_columns: vec![0x4411414, 0x1144105],
        odd_queens: 7,
        ..unweighted_tile()
    };
    let mut workspace = Workspace::default();
    checked_count(&board, &tile, &NARROW_KERNELS, &mut workspace);
    assert!(workspace.both_colours_spilled());
}

/// Blocked squares keep the plain search quick.
#[test]
fn whole_families_of_large_boards_equal_the_plain_search() {
    for (size, odd_queens, blocked) in [(25, 6, 0.3), (28, 8, 0.45), (32, 8, 0.55)] {
        let board = Board::new(size).unwrap().thinned(blocked, &mut Pcg64::seed_from_u64(6));
        let tile = whole_families(size, odd_queens, 4);
        assert!(
            checked_count(&board, &tile, &KERNELS[..2], &mut Workspace::default()) > 0,
            "{size}"
        );
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn whole_families_of_large_open_boards_equal_the_plain_search() {
    for (size, odd_queens) in [(25, 5), (26, 7), (27, 7), (28, 8)] {
        let tile = whole_families(size, odd_queens, 2);
        checked_count(&Board::new(size).unwrap(), &tile, &KERNELS[..2], &mut Workspace::default());
    }
}

#[test]
fn no_lane_is_lost_at_the_boundary_of_a_block() {
    let (board, layout) = (Board::new(17).unwrap(), open_layout(17));
    let mut tiles = (0..layout.tiles()).map(|tile| layout.tile(tile));
    let tile = tiles.find(|tile| tile.odd_queens == 4 && tile.even_rows.len() == 1).unwrap();
    let all_columns: Vec<_> = bits::combinations(bits::lowest(17) & bits::EVEN, 5).collect();
    for lanes in [1, 15, 16, 17, 31, 32, 33, 63, 64, 65] {
        let tile = Tile { even_columns: all_columns[..lanes].to_vec(), ..tile.clone() };
        checked_count(&board, &tile, &KERNELS, &mut Workspace::default());
    }
}

#[test]
fn pieces_of_large_open_boards_equal_the_plain_search() {
    for size in 18..=24 {
        check_pieces(&Board::new(size).unwrap(), 2, 4, &KERNELS);
    }
    for size in 25..=26 {
        check_pieces(&Board::new(size).unwrap(), 1, 2, &KERNELS[..3]);
    }
}

/// Blocked squares keep these quick, while the masks still fill their words. The tiles are drawn
/// directly, since an emulator would take minutes over a plan.
#[test]
fn pieces_of_the_largest_boards_equal_the_plain_search() {
    for size in 27..=32 {
        let board = Board::new(size)
            .unwrap()
            .thinned(0.2 + 0.03 * (size - 27) as f64, &mut Pcg64::seed_from_u64(4));
        let mut random = Pcg64::seed_from_u64(2);
        while checked_count(
            &board,
            &random_tile(size, &mut random),
            &KERNELS,
            &mut Workspace::default(),
        ) == 0
        {}
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn pieces_of_the_largest_open_boards_equal_the_plain_search() {
    for size in 27..=32 {
        check_pieces(&Board::new(size).unwrap(), 1, 2, &KERNELS[..3]);
    }
}

#[test]
fn a_split_keeps_every_column_once() {
    let (board, layout) = (Board::new(30).unwrap(), open_layout(30));
    let largest = (0..layout.tiles()).step_by(97).max_by_key(|&tile| layout.shape(tile).effort());
    let tile = layout.tile(largest.unwrap());
    let budget = Budget::most(30, &Layout::Tiles(layout));
    let pieces = budget.split_tile(&board, &tile).unwrap();
    assert!(pieces.iter().all(|piece| budget.split_tile(&board, piece).is_none()));
    assert!(pieces.into_iter().flat_map(|piece| piece.even_columns).eq(tile.even_columns));
}

#[test]
fn a_budget_keeps_to_its_bytes_and_buys_the_pool_first() {
    for size in [23, 25, 29] {
        let layout = Layout::Tiles(open_layout(size));
        let (least, most) =
            (Budget::least(size, &layout).bytes(), Budget::most(size, &layout).bytes());
        for bytes in (least..most + (2 << 20)).step_by(1 << 20) {
            let budget = Budget::within(size, &layout, bytes);
            let arenas = 2 * budget.choice().arena_bytes as u64;
            assert!(least + arenas <= budget.bytes() && budget.bytes() <= bytes, "n = {size}");
            assert!(arenas > 0 || size < 24 || bytes < least + (30 << 20), "n = {size}");
        }
    }
}
