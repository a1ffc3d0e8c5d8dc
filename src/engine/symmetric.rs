//! The solutions that a rotation leaves unchanged, and the count of unique ones.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::pool::Pool;
use super::{Progress, Watcher};
use crate::board::Board;
use crate::board::published::{HALF_TURN, QUARTER_TURN};
use crate::error::Error;
use crate::method::Order;
use crate::method::symmetric::{SymmetricSearch, Turn};

/// The solutions that a rotation leaves unchanged.
///
/// ```
/// let symmetric = nqueens::Counter::new(8).run_symmetric()?;
/// assert_eq!((symmetric.half_turn, symmetric.quarter_turn), (4, 0));
/// assert_eq!(symmetric.unique(92), Some(12));
/// assert_eq!(symmetric.unique(93), None);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symmetric {
    /// The board's size, n.
    pub size: usize,
    /// H: those that a half turn keeps (OEIS A032522). They include the next.
    pub half_turn: u128,
    /// T: those that a quarter turn keeps (OEIS A033148).
    pub quarter_turn: u128,
    is_open_board: bool,
}

impl Symmetric {
    /// The number of solutions up to rotation and reflection (OEIS A002562), given their
    /// total Q. It is `None` unless Q + H + 2T is a multiple of 8, as it must be from n = 2.
    pub fn unique(self, solutions: u128) -> Option<u128> {
        // Burnside's lemma. No mirror keeps a solution with two queens or more.
        let mirrored = if self.size < 2 { 4 * self.half_turn } else { 0 };
        let fixed = solutions.checked_add(self.half_turn + 2 * self.quarter_turn + mirrored)?;
        fixed.is_multiple_of(8).then_some(fixed / 8)
    }

    /// Whether both counts equal the published ones. A board with blocked squares has none to differ from.
    pub fn matches_published(self) -> bool {
        !self.is_open_board
            || (HALF_TURN.get(self.size), QUARTER_TURN.get(self.size))
                == (Some(&self.half_turn), Some(&self.quarter_turn))
    }
}

pub(crate) fn count_symmetric(
    board: &Board,
    threads: Option<usize>,
    time_limit: Option<Duration>,
    watcher: &mut Watcher<'_>,
) -> Result<Symmetric, Error> {
    let (start, searches) =
        (Instant::now(), [Turn::Half, Turn::Quarter].map(|turn| SymmetricSearch::new(board, turn)));
    let tasks: Vec<_> = (0..2)
        .flat_map(|turn| searches[turn].tasks().into_iter().map(move |task| (turn, task)))
        .collect();
    let order = Order::new(tasks.len() as u64);
    let (mut counts, mut done, total) = ([0; 2], 0, tasks.len() as u64);
    Pool::new(threads)?.run(
        tasks.len(),
        |number, stop| {
            let (turn, (taken, weight)) = tasks[order.position(number as u64) as usize];
            Ok((turn, weight * u128::from(searches[turn].count(taken, stop)?)))
        },
        |finished| {
            for (turn, count) in finished {
                counts[turn] += count;
                done += 1;
            }
            watcher.report(Progress::at_even_pace(done, total, start.elapsed()))?;
            if time_limit.is_some_and(|limit| start.elapsed() >= limit) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    if done < total {
        return Err(if watcher.cancel.is_cancelled() {
            Error::Cancelled
        } else {
            Error::TimeLimit { new_units: done }
        });
    }
    Ok(Symmetric {
        size: board.size(),
        half_turn: counts[0],
        quarter_turn: counts[1],
        is_open_board: board.is_open(),
    })
}
