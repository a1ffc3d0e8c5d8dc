//! How near `auto` comes to the faster method on constrained boards:
//! `cargo bench --bench choice -- [FIRST LAST]`, with n from 15 to 24 by default.
//!
//! Each time is a projection from a short sample on one thread, since many would take hours.

use std::time::Duration;

use nqueens::{Board, Counter, Error, Method, Square};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const SAMPLE_TIME: Duration = Duration::from_millis(600);
/// Fixed queens, and the share of the squares that are blocked.
const BOARDS: [(usize, f64); 12] = [
    (1, 0.0),
    (2, 0.0),
    (3, 0.0),
    (4, 0.0),
    (6, 0.0),
    (0, 0.1),
    (0, 0.3),
    (0, 0.45),
    (0, 0.6),
    (1, 0.15),
    (2, 0.3),
    (4, 0.15),
];

fn random_board(
    size: usize,
    queens: usize,
    blocked: f64,
    random: &mut Pcg64,
) -> Result<Board, Error> {
    let lines = || 1..=size as u32;
    let squares =
        Vec::from_iter(lines().flat_map(|row| lines().map(move |column| Square::new(row, column))));
    let mut board = Board::new(size)?;
    while board.queens().queens().len() < queens {
        let more = squares
            .choose(random)
            .into_iter()
            .copied()
            .try_fold(board.clone(), Board::with_queen)?;
        board = if more.queens().conflict().is_none() { more } else { board };
    }
    let fixed = board.queens();
    let blocks = squares
        .into_iter()
        .filter(|it| random.random_bool(blocked) && !fixed.queens().contains(it));
    blocks.into_iter().try_fold(board, Board::with_block)
}

fn main() -> Result<(), Error> {
    let sizes = Vec::from_iter(std::env::args().filter_map(|word| word.parse().ok()));
    let mut worst: f64 = 1.0;
    println!(" n  queens  blocked        rows  checkerboard  auto / faster");
    for size in sizes.first().copied().unwrap_or(15)..=sizes.last().copied().unwrap_or(24) {
        let mut random = Pcg64::seed_from_u64(size as u64);
        for (queens, blocked) in BOARDS {
            let board = random_board(size, queens, blocked, &mut random)?;
            let seconds = |method: Method| {
                let counter = Counter::for_board(&board).method(method).threads(1);
                counter
                    .sample_time(SAMPLE_TIME)
                    .project()
                    .map(|it| it.seconds.unwrap_or(f64::INFINITY))
            };
            let (rows, checkerboard) = (seconds(Method::Rows)?, seconds(Method::Checkerboard)?);
            let takes_rows = Counter::for_board(&board).units()?.plan().starts_with("rows");
            let ratio = if takes_rows { rows } else { checkerboard } / rows.min(checkerboard);
            println!(
                "{size}  {queens:>6}  {:>6.0}%  {rows:>8.3} s  {checkerboard:>10.3} s  {ratio:>13.2}",
                100.0 * blocked
            );
            worst = worst.max(ratio);
        }
    }
    println!("at worst, auto takes {worst:.2} times as long as the faster method (projected)");
    Ok(())
}
