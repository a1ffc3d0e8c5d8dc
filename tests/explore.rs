//! Listing, finding, checking and estimating, and boards with constraints.

mod common;

use nqueens::{
    Board, Counter, Error, Estimator, Line, Method, Placement, Sampling, SimdLevel, Square,
};
use proptest::prelude::*;

fn columns(placement: Placement) -> Vec<u32> {
    placement.columns().collect()
}

fn attack(one: Square, other: Square) -> bool {
    one.row == other.row
        || one.column == other.column
        || one.row.abs_diff(other.row) == one.column.abs_diff(other.column)
}

/// Every solution of the open board, by trying each column of each row against each queen.
fn brute_force(size: u32) -> Vec<Vec<Square>> {
    (1..=size).fold(vec![vec![]], |partial: Vec<Vec<Square>>, row| {
        let extended = partial.iter().flat_map(|queens| {
            let squares = (1..=size).map(move |column| Square::new(row, column));
            squares
                .filter(|&new| !queens.iter().any(|&old| attack(old, new)))
                .map(|new| [queens, &[new][..]].concat())
        });
        extended.collect()
    })
}

#[test]
fn list_is_every_solution_in_order() {
    for size in 0..=9 {
        let listed: Vec<_> = nqueens::list(&Board::new(size).unwrap())
            .map(|solution| solution.queens().to_vec())
            .collect();
        assert_eq!(listed, brute_force(size as u32));
    }
    let all: Vec<_> = nqueens::list(&Board::new(8).unwrap()).map(columns).collect();
    assert_eq!([&all[0], &all[91]], [&[1, 5, 8, 6, 3, 7, 2, 4], &[8, 4, 1, 3, 6, 2, 7, 5]]);
}

#[test]
fn list_unique_is_the_least_of_each_class() {
    for size in 0..=9 {
        let least = |mut queens: Vec<Square>| {
            let images = (0..8).map(|step| {
                let turn = |queen: &Square| {
                    Square::new(
                        queen.column,
                        if step == 4 { queen.row } else { size + 1 - queen.row },
                    )
                };
                queens = queens.iter().map(turn).collect();
                queens.sort();
                queens.clone()
            });
            images.min().unwrap()
        };
        let expected: std::collections::BTreeSet<_> =
            brute_force(size).into_iter().map(least).collect();
        let listed = nqueens::list_unique(&Board::new(size as usize).unwrap()).unwrap();
        assert!(listed.map(|solution| solution.queens().to_vec()).eq(expected), "n = {size}");
    }
}

#[test]
fn find_solves_every_size_but_2_and_3() {
    for size in 0..=200 {
        let Some(solution) = nqueens::find(size).unwrap() else {
            assert!(size == 2 || size == 3);
            continue;
        };
        let queens = solution.queens();
        assert_eq!(Placement::from_columns(solution.columns()).unwrap().size(), size);
        assert!(
            (0..size).all(|one| (0..one).all(|other| !attack(queens[one], queens[other]))),
            "n = {size}"
        );
    }
    assert!(nqueens::find(10_000_000).unwrap().unwrap().is_solution());
    assert!(matches!(nqueens::find(10_000_001), Err(Error::BoardTooLarge { .. })));
}

#[test]
fn a_conflict_names_its_line() {
    let line =
        |other| Placement::new(3, [Square::new(2, 2), other]).unwrap().conflict().unwrap().line;
    let others = [(2, 1), (3, 2), (1, 1), (1, 3)].map(|(row, column)| Square::new(row, column));
    assert_eq!(others.map(line), [Line::Row, Line::Column, Line::Diagonal, Line::Diagonal]);
}

#[test]
fn a_first_row_queen_leaves_the_known_counts() {
    let count = |column| {
        Counter::for_board(&Board::new(8).unwrap().with_queen(Square::new(1, column)).unwrap())
            .run()
    };
    assert_eq!(
        [1, 2, 3, 4, 5, 6, 7, 8].map(|column| count(column).unwrap().solutions),
        [4, 8, 16, 18, 18, 16, 8, 4]
    );
}

#[test]
fn a_square_taken_and_blocked_splits_the_count() {
    let (open, square) = (Board::new(17).unwrap(), Square::new(3, 8));
    let with = Counter::for_board(&open.clone().with_queen(square).unwrap())
        .method(Method::Rows)
        .run()
        .unwrap();
    let without = Counter::for_board(&open.with_block(square).unwrap()).run().unwrap();
    assert_eq!(
        (with.solutions + without.solutions, without.run.method),
        (95_815_104, Method::Checkerboard)
    );
    assert_eq!((with.published, without.published), (None, None));
}

#[test]
fn a_hopeless_large_board_is_answered_without_a_search() {
    let open = || Board::new(32).unwrap();
    let attacking =
        [Square::new(31, 1), Square::new(32, 2)].into_iter().try_fold(open(), Board::with_queen);
    let no_column = (1..=32).map(|row| Square::new(row, 32)).try_fold(open(), Board::with_block);
    for board in [attacking.unwrap(), no_column.unwrap()] {
        assert_eq!(Counter::for_board(&board).run().unwrap().solutions, 0);
        assert_eq!((nqueens::list(&board).next(), nqueens::find_on(&board)), (None, None));
    }
}

fn squares(size: u32, most: usize) -> impl Strategy<Value = Vec<Square>> {
    prop::collection::vec(
        (1..=size, 1..=size).prop_map(|(row, column)| Square::new(row, column)),
        0..=most,
    )
}

proptest! {
    #![proptest_config(common::seeded(200))]

    #[test]
    fn constrained_boards_equal_brute_force((size, queens, blocked) in (1..=10u32).prop_flat_map(|size| (Just(size), squares(size, 2), squares(size, 2 * size as usize)))) {
        let board = queens.iter().copied().try_fold(Board::new(size as usize)?, Board::with_queen)?;
        let board = blocked.iter().copied().try_fold(board, Board::with_block)?;
        let mut expected = brute_force(size);
        expected.retain(|solution| queens.iter().all(|queen| solution.contains(queen)) && !blocked.iter().any(|square| solution.contains(square)));
        for method in [Method::Auto, Method::Rows, Method::Checkerboard] {
            for level in SimdLevel::available() {
                prop_assert_eq!(Counter::for_board(&board).method(method).simd(level).run()?.solutions, expected.len() as u128);
            }
        }
        prop_assert!(nqueens::list(&board).map(|solution| solution.queens().to_vec()).eq(expected.iter().cloned()));
        let found = nqueens::find_on(&board);
        prop_assert!(found.map_or(expected.is_empty(), |found| expected.contains(&found.queens().to_vec())));
    }

    #[test]
    fn the_conflict_is_the_first_attacking_pair(queens in squares(12, 5)) {
        let placement = Placement::new(12, queens)?;
        let queens = placement.queens();
        let mut pairs = (0..queens.len()).flat_map(|second| (0..second).map(move |first| (queens[first], queens[second])));
        let expected = pairs.find(|&(first, second)| attack(first, second));
        prop_assert_eq!(placement.conflict().map(|conflict| (conflict.first, conflict.second)), expected);
    }
}

#[test]
fn an_estimate_is_the_same_on_any_threads_and_after_a_timed_run() {
    for (size, sampling, samples) in
        [(30, Sampling::Guided, 2500), (6, Sampling::Uniform, 2_000_001)]
    {
        let estimator = |threads| Estimator::new(size).sampling(sampling).seed(9).threads(threads);
        let [one, seven] = [1, 7].map(|threads| estimator(threads).samples(samples).run().unwrap());
        assert_eq!(
            (one.log10, one.log10_low, one.samples),
            (seven.log10, seven.log10_low, samples)
        );
        let timed = estimator(3).time(std::time::Duration::from_millis(1)).run().unwrap();
        assert_eq!(timed.log10, estimator(2).samples(timed.samples).run().unwrap().log10);
    }
}

#[test]
fn a_seed_keeps_its_meaning() {
    let hits = |size, sampling, samples| {
        Estimator::new(size).sampling(sampling).seed(1).samples(samples).run().unwrap().hits
    };
    assert_eq!(
        (hits(20, Sampling::Guided, 5000), hits(4, Sampling::Uniform, 200_000)),
        (1174, 222)
    );
}

#[test]
fn the_interval_covers_the_true_count_nine_times_in_ten() {
    let cases = [
        (12, Sampling::Guided, 1000, 14_200f64),
        (20, Sampling::Guided, 1000, 39_029_188_884.0),
        (4, Sampling::Uniform, 30_000, 2.0),
    ];
    for (size, sampling, samples, truth) in cases {
        let covers = |&seed: &u64| {
            let estimate =
                Estimator::new(size).sampling(sampling).samples(samples).seed(seed).run().unwrap();
            (estimate.log10_low..=estimate.log10_high).contains(&Some(truth.log10()))
        };
        let covered = (0..200).filter(covers).count();
        assert!((180..200).contains(&covered), "n = {size}: {covered}");
    }
}

#[test]
fn an_estimate_says_when_it_has_little_to_go_by() {
    let estimate = |size, sampling| {
        Estimator::new(size).sampling(sampling).samples(200).seed(1).run().unwrap()
    };
    assert_eq!(
        [0, 1, 2, 3].map(|size| estimate(size, Sampling::Guided).log10),
        [Some(0.0), Some(0.0), None, None]
    );
    assert!(!estimate(100, Sampling::Guided).reliable);
    let uniform = estimate(20, Sampling::Uniform);
    assert!(uniform.hits == 0 && uniform.log10.is_none() && uniform.log10_high > Some(10.6));
}
