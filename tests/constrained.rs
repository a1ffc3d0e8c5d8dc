//! Constrained boards, against plain enumeration.

use std::collections::BTreeSet;
use std::time::Duration;

use nqueens::{Board, Counter, Estimator, Method, Sampling, Square};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

fn images(size: u32, Square { row, column }: Square) -> [Square; 8] {
    std::array::from_fn(|which| {
        let flip = |line, bit: usize| if which & bit == 0 { line } else { size + 1 - line };
        let (row, column) = (flip(row, 1), flip(column, 2));
        if which & 4 == 0 { Square::new(row, column) } else { Square::new(column, row) }
    })
}

fn solutions(size: u32, blocked: &[Square], queens: Vec<Square>) -> Vec<Vec<Square>> {
    let row = queens.len() as u32 + 1;
    if row > size {
        return vec![queens];
    }
    let is_safe = |it: &Square| {
        queens.iter().all(|queen| ![0, row - queen.row].contains(&queen.column.abs_diff(it.column)))
    };
    let squares = (1..=size)
        .map(|column| Square::new(row, column))
        .filter(|it| is_safe(it) && !blocked.contains(it));
    squares.flat_map(|square| solutions(size, blocked, [&queens[..], &[square]].concat())).collect()
}

fn board(size: u32, blocked: &[Square]) -> Board {
    blocked.iter().copied().try_fold(Board::new(size as usize).unwrap(), Board::with_block).unwrap()
}

fn random_squares(size: u32, count: u32, random: &mut Pcg64) -> Vec<Square> {
    (0..count)
        .map(|_| Square::new(random.random_range(1..=size), random.random_range(1..=size)))
        .collect()
}

#[test]
fn a_symmetric_board_has_classes() {
    let (random, mut symmetric_solutions) = (&mut Pcg64::seed_from_u64(1), 0);
    for case in 0..120 {
        let size = 1 + case % 10;
        let squares = random_squares(size, 1 + case % 3, random);
        let blocked = Vec::from_iter(squares.into_iter().flat_map(|square| images(size, square)));
        let (all, board) = (solutions(size, &blocked, vec![]), board(size, &blocked));
        let class =
            |queens: &Vec<Square>| {
                BTreeSet::from_iter((0..8).map(|which| {
                    BTreeSet::from_iter(queens.iter().map(|&it| images(size, it)[which]))
                }))
            };
        let classes = BTreeSet::from_iter(all.iter().map(class)).len();
        let turns = Counter::for_board(&board).threads(1).run_symmetric().unwrap();
        assert_eq!(turns.unique(all.len() as u128), Some(classes as u128), "{board:?}");
        assert_eq!(nqueens::list_unique(&board).unwrap().count(), classes);
        symmetric_solutions += turns.half_turn;
    }
    assert!(symmetric_solutions > 50);
}

#[test]
fn an_estimate_keeps_to_the_board() {
    let random = &mut Pcg64::seed_from_u64(2);
    for case in 0..40 {
        let size = 4 + case % 6;
        let blocked = random_squares(size, case % 13, random);
        let (truth, board) =
            (solutions(size, &blocked, vec![]).len() as f64, board(size, &blocked));
        let uniform = (size < 6).then_some((Sampling::Uniform, 2_000_000));
        for (sampling, samples) in uniform.into_iter().chain([(Sampling::Guided, 20_000)]) {
            let estimate = Estimator::for_board(&board)
                .sampling(sampling)
                .samples(samples)
                .seed(1)
                .run()
                .unwrap();
            let found = estimate.log10.map_or(0.0, |log10| 10f64.powf(log10));
            assert!((found - truth).abs() <= 0.4 * truth, "{found} for {truth}: {board:?}");
        }
    }
}

#[test]
fn a_queen_in_the_first_row_leaves_units_for_many_threads() {
    let board = Board::new(18).unwrap().with_queen(Square::new(1, 9)).unwrap();
    assert!(Counter::for_board(&board).method(Method::Rows).units().unwrap().count() > 512);
}

#[test]
fn auto_takes_the_checkerboard_for_one_queen_unless_rows_were_begun() {
    let board = Board::new(19).unwrap().with_queen(Square::new(1, 10)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let counter = || Counter::for_board(&board).auto_checkpoint(folder.path());
    assert_eq!(counter().units().unwrap().plan(), "checkerboard-2");
    counter().split_rows(2).time_limit(Duration::from_nanos(1)).run().unwrap_err();
    assert_eq!(counter().units().unwrap().plan(), "rows-1-split2");
}
