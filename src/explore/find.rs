//! One solution: by formula on an open board, and by search on any other.

use crate::board::{Board, MAX_PLACEMENT_SIZE, MAX_SIZE, Placement, bits};
use crate::error::Error;

/// One solution for the open board of this size, in linear time. Only 2 and 3 have none.
///
/// ```
/// assert!(nqueens::find(1000)?.unwrap().is_solution());
/// assert_eq!(nqueens::find(3)?, None);
/// # Ok::<(), nqueens::Error>(())
/// ```
///
/// # Errors
///
/// If `size` is above [`MAX_PLACEMENT_SIZE`].
pub fn find(size: usize) -> Result<Option<Placement>, Error> {
    Error::check_size(size, MAX_PLACEMENT_SIZE)?;
    if size == 2 || size == 3 {
        return Ok(None);
    }
    // Two staircases of knight's moves, on the even and then the odd columns. Two remainders
    // of n modulo 6 put queens on a common diagonal, and a few of them must move to the end.
    let (evens_from, evens_last, odds_first, odds_from, odds_last): (
        u32,
        &[u32],
        &[u32],
        u32,
        &[u32],
    ) = match size % 6 {
        2 => (2, &[], &[3, 1], 7, &[5]),
        3 => (4, &[2], &[], 5, &[1, 3]),
        _ => (2, &[], &[], 1, &[]),
    };
    let stairs = |first: u32| (first..=size as u32).step_by(2);
    let columns = stairs(evens_from)
        .chain([evens_last, odds_first].concat())
        .chain(stairs(odds_from))
        .chain(odds_last.iter().copied());
    Ok(Some(Placement::one_a_row(columns)))
}

/// One solution for a board with fixed queens or blocked squares, if it has any.
///
/// ```
/// use nqueens::{Board, Square};
///
/// let corner = Board::new(32)?.with_queen(Square::new(32, 32))?;
/// assert_eq!(nqueens::find_on(&corner).unwrap().columns().last(), Some(32));
/// # Ok::<(), nqueens::Error>(())
/// ```
pub fn find_on(board: &Board) -> Option<Placement> {
    let (size, all) = (board.size(), bits::lowest(board.size()));
    let solved = complete(std::array::from_fn(|row| board.open_in_row(row)), all, all)?;
    Some(Placement::one_a_row(solved[..size].iter().map(|queen| queen.trailing_zeros() + 1)))
}

/// Narrows each of `rows` to one open square, always the row with the fewest first.
fn complete(open: [u32; MAX_SIZE], rows: u32, columns: u32) -> Option<[u32; MAX_SIZE]> {
    let Some(row) = bits::members(rows).min_by_key(|&row| open[row].count_ones()) else {
        return Some(open);
    };
    if bits::members(rows).fold(0, |reached, row| reached | open[row]) != columns {
        return None;
    }
    bits::members(open[row]).find_map(|column| {
        let (queen, mut open) = (1u32 << column, open);
        for other in bits::members(rows) {
            let distance = other.abs_diff(row);
            open[other] &= !(queen | queen << distance | queen >> distance);
        }
        open[row] = queen;
        complete(open, rows ^ 1 << row, columns ^ queen)
    })
}
