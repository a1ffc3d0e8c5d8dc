use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::kernel::{Chooser, Strategy};
use super::*;

const fn roomy(choose: Chooser) -> Tuning {
    Tuning { choose, script_bytes: room::MOST_SCRIPT }
}

const KERNELS: [(&str, Tuning); 5] = [
    ("fastest", roomy(kernel::fastest)),
    ("direct", roomy(|_| Strategy::Direct)),
    ("short tails", roomy(|quarter| quarter.bulk(3))),
    ("long tails", roomy(|quarter| quarter.bulk(4))),
    ("pinned", Tuning { choose: |quarter| quarter.bulk(3), script_bytes: 0 }),
];

/// Runs every kernel on every back end. One workspace serves them all, so leftovers show.
fn checked_count(
    board: &Board,
    tile: &Tile,
    kernels: &[(&str, Tuning)],
    workspace: &mut Workspace,
) -> u128 {
    let cancel = &CancelToken::new();
    let expected = recount(board, tile, cancel).unwrap();
    for backend in Backend::all() {
        for &(name, tuning) in kernels {
            let found = backend.run(CountTile { board, tile, tuning, workspace, cancel });
            assert_eq!(
                found,
                Ok(Some(expected)),
                "n = {}, {name}, {backend:?}, {tile:?}",
                board.size()
            );
        }
    }
    expected
}

fn checked_total(board: &Board) -> u128 {
    let (layout, mut workspace) =
        (Layout::new(board.size(), board.is_open()), Workspace::default());
    (0..layout.tiles())
        .map(|tile| checked_count(board, &layout.tile(tile), &KERNELS, &mut workspace))
        .sum()
}

/// A corner of a random tile in which the colours have about as many queens.
fn small_piece(
    layout: &Layout,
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

fn check_pieces(board: &Board, members: usize, columns: usize, kernels: &[(&str, Tuning)]) {
    let (layout, mut random) = (Layout::new(board.size(), true), Pcg64::seed_from_u64(2));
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
fn twins_share_their_cells() {
    assert_eq!(checked_total(&Board::new(12).unwrap()), 14_200);
}

#[test]
fn no_lane_is_lost_at_the_boundary_of_a_block() {
    let (board, layout) = (Board::new(17).unwrap(), Layout::new(17, false));
    let tile = (0..layout.tiles())
        .map(|tile| layout.tile(tile))
        .find(|tile| tile.odd_queens == 4)
        .unwrap();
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
        check_pieces(&Board::new(size).unwrap(), 1, 2, &KERNELS[..2]);
    }
}

/// Blocked squares keep these quick, while the masks still fill their words.
#[test]
fn pieces_of_the_largest_boards_equal_the_plain_search() {
    for size in 27..=32 {
        let board = Board::new(size)
            .unwrap()
            .thinned(0.2 + 0.03 * (size - 27) as f64, &mut Pcg64::seed_from_u64(4));
        check_pieces(&board, 1, 2, &KERNELS);
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn pieces_of_the_largest_open_boards_equal_the_plain_search() {
    for size in 27..=32 {
        check_pieces(&Board::new(size).unwrap(), 1, 2, &KERNELS[..2]);
    }
}

/// The spare line takes the placements of every unwanted set of columns, and may pass 16 bits.
#[test]
fn unwanted_columns_are_no_overflow() {
    let (board, layout) = (Board::new(26).unwrap(), Layout::new(26, true));
    let tile = (0..layout.tiles())
        .find(|&tile| layout.shape(tile).even_columns < 40)
        .map(|tile| layout.tile(tile));
    let mut tile = tile.unwrap();
    tile.even_columns.truncate(1);
    checked_count(&board, &tile, &KERNELS[1..2], &mut Workspace::default());
}

#[test]
fn a_split_keeps_every_column_once() {
    let (board, layout) = (Board::new(30).unwrap(), Layout::new(30, true));
    let largest = (0..layout.tiles()).step_by(97).max_by_key(|&tile| layout.shape(tile).effort());
    let tile = layout.tile(largest.unwrap());
    let room = Room::most(30, &layout);
    let pieces = split(&board, &tile, room).unwrap();
    assert!(pieces.iter().all(|piece| split(&board, piece, room).is_none()));
    assert!(pieces.into_iter().flat_map(|piece| piece.even_columns).eq(tile.even_columns));
}
