//! The textbook estimate: drop n queens on n distinct random squares, and see if they are at peace.

use rand::Rng;
use rand_pcg::Pcg64;

use super::weights::Weights;
use crate::board::{Board, Square};

/// The logarithm of C(n², n), the number of ways to drop them.
pub(super) fn ln_boards(size: usize) -> f64 {
    (0..size).map(|queen| ((size * size - queen) as f64 / (queen + 1) as f64).ln()).sum()
}

pub(super) fn sample(
    size: usize,
    board: Option<&Board>,
    samples: u64,
    random: &mut Pcg64,
) -> Weights {
    let (mut weights, ln_boards, mut queens) = (Weights::NONE, ln_boards(size), Vec::new());
    let mut line = || ((u128::from(random.next_u64()) * size as u128) >> 64) as u32;
    for _ in 0..samples {
        queens.clear();
        // The first attack settles it, so the other queens need not be dropped.
        while queens.len() < size {
            let queen = Square::new(line(), line());
            if queens.contains(&queen) {
                continue;
            }
            let is_closed =
                board.is_some_and(|it| it.open_in_row(queen.row as usize) >> queen.column & 1 == 0);
            if is_closed || queens.iter().any(|other| other.line_to(queen).is_some()) {
                break;
            }
            queens.push(queen);
        }
        weights.add((queens.len() == size).then_some(ln_boards));
    }
    weights
}
