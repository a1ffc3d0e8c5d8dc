//! Timing a workspace on real pieces for a set time, however slow its device is.

use std::time::{Duration, Instant};

use super::Workspace;
use crate::board::Board;
use crate::device::failure::Failure;
use crate::method::Piece;
use crate::search::CancelToken;

pub(crate) struct Trial {
    pub(crate) seconds: f64,
    /// Lanes differ in cost, but every trial takes the same ones in the same order. So more is faster.
    pub(crate) lanes_per_second: f64,
    /// Those of the pieces that it finished, in order. `None` is one that overflowed.
    pub(crate) subtotals: Vec<Option<u128>>,
}

impl Workspace {
    /// Counts the `pieces` round and round, each from nothing.
    pub(crate) fn trial(
        &mut self,
        (board, pieces): (&Board, &[Piece]),
        time: Duration,
        stop: &CancelToken,
    ) -> Result<Trial, Failure> {
        let (start, mut subtotals) = (Instant::now(), Vec::new());
        (self.filler.deadline, self.filler.lanes_joined) = (Some(start + time), 0.0);
        let counted =
            pieces.iter().cycle().take_while(|_| start.elapsed() < time).try_for_each(|piece| {
                self.forget_all();
                subtotals.push(match self.count(board, piece, stop) {
                    Err(Failure::Overflow) => None,
                    subtotal => Some(subtotal?),
                });
                Ok(())
            });
        self.filler.deadline = None;
        stop.check()?;
        counted.or_else(
            |failure| if matches!(failure, Failure::Stopped) { Ok(()) } else { Err(failure) },
        )?;
        let seconds = start.elapsed().as_secs_f64();
        Ok(Trial { seconds, lanes_per_second: self.filler.lanes_joined / seconds, subtotals })
    }
}
