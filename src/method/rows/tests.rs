use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

fn checked_count(board: &Board, subtree: &Subtree) -> u128 {
    let cancel = CancelToken::new();
    let expected = recount(board, subtree, &cancel).unwrap();
    for backend in Backend::all() {
        let found = count(board, subtree, backend, &mut Search::default(), &cancel);
        assert_eq!(found, Ok(expected), "n = {}, {subtree:?}, {backend:?}", board.size());
    }
    expected
}

#[test]
fn every_unit_of_a_small_board_equals_the_plain_search() {
    for size in 0..=11 {
        let board = Board::new(size).unwrap();
        for depth in 0..=size {
            for subtree in subtrees(&board, depth, 100_000).unwrap() {
                checked_count(&board, &subtree);
            }
        }
    }
}

#[test]
fn pieces_of_large_boards_equal_the_plain_search() {
    let mut random = Pcg64::seed_from_u64(1);
    for size in 21..=32 {
        let (board, mut pieces_with_solutions) = (Board::new(size).unwrap(), 0);
        while pieces_with_solutions < 3 {
            let mut piece = Subtree::WHOLE;
            while let Some(pieces) = split(&board, &piece).filter(|pieces| !pieces.is_empty()) {
                piece = pieces[random.random_range(0..pieces.len())];
            }
            pieces_with_solutions += usize::from(checked_count(&board, &piece) > 0);
        }
    }
}

#[test]
fn mirror_symmetry_halves_the_centre_column_too() {
    let board = Board::new(5).unwrap();
    let units = |depth| -> Vec<_> {
        subtrees(&board, depth, 99)
            .unwrap()
            .iter()
            .map(|unit| (unit.queens().to_vec(), unit.weight))
            .collect()
    };
    assert_eq!(units(1), [(vec![0], 2), (vec![1], 2), (vec![2], 1)]);
    assert_eq!(units(2).last(), Some(&(vec![2, 0], 2)));
}
