//! What each worker must do, and what they all do alike.
//!
//! A *piece* is a part of a unit. A *segment* is some consecutive units that one thread counts in a row.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Profile;
use crate::error::Error;
use crate::method::checkerboard::Shape;
use crate::method::{Piece, Plan};
use crate::search::{CancelToken, Stopped};

/// A walk that is counted in pieces saves none of a segment's units until the last piece begins. This
/// length keeps the extra fills to a tenth, and the loss at a stop to a third of a walk.
const LONGEST_SPLIT_SEGMENT: usize = 10;

/// Counts the units of one plan. Its methods are called on the threads of a rayon pool.
pub(crate) trait Worker: Send + Sync {
    fn plan(&self) -> &Plan;

    fn profile(&self) -> Profile;

    /// Smaller pieces with the same sum, or `None` if this one is to be counted whole.
    fn split(&self, piece: &Piece) -> Option<Vec<Piece>>;

    /// The piece must be one that does not split.
    fn count_piece(&self, piece: &Piece, stop: &CancelToken) -> Result<u128, Halt>;

    /// Whether it holds all the cells of such a cut at once. `None` if it keeps none from cut to cut.
    fn holds(&self, _shape: Shape) -> Option<bool> {
        None
    }

    /// Fails unless it still counts right on this thread. Only a device has a self-test.
    fn test(&self, _stop: &CancelToken) -> Result<(), Halt> {
        Ok(())
    }

    /// The errors in the memory that a device has filled for a stress test.
    #[cfg(feature = "gpu")]
    fn test_memory(&self, _stop: &CancelToken) -> Result<u64, Halt> {
        Ok(0)
    }

    /// Whether it has given up on a call to its driver.
    fn has_hung(&self) -> bool {
        false
    }

    /// How a device has counted so far.
    #[cfg(feature = "gpu")]
    fn account(&self) -> Option<super::Account> {
        None
    }

    /// Estimates the seconds of a piece that does not split.
    fn probe(&self, piece: &Piece, _: Probe, stop: &CancelToken) -> Result<f64, Halt> {
        self.time(piece, stop)
    }

    /// Counts such a piece, and gives the seconds.
    fn time(&self, piece: &Piece, stop: &CancelToken) -> Result<f64, Halt> {
        let start = Instant::now();
        self.count_piece(piece, stop).map(|_| start.elapsed().as_secs_f64())
    }

    /// What a segment that starts at this unit may be.
    fn segment(&self, first: u64) -> Segment {
        let rest = self.plan().rest_of_walk(first);
        match self.plan().cut_shape(first).and_then(|shape| self.holds(shape)) {
            None => Segment { longest: 1, until_saved: 1 },
            Some(true) => Segment { longest: rest, until_saved: 2 },
            Some(false) => {
                let longest = rest.div_ceil(rest.div_ceil(LONGEST_SPLIT_SEGMENT));
                Segment { longest, until_saved: 1 + longest }
            }
        }
    }

    /// Counts a segment, and gives each unit as soon as it is finished.
    fn count(&self, units: &[u64], stop: &CancelToken, give: Give<'_>) -> Result<(), Halt> {
        match *units {
            // A thread that stole a device's piece would count it on another queue.
            [unit] if self.profile().search.device().is_none() => {
                let start = Instant::now();
                let subtotal = count_shared(self, &self.plan().unit(unit), stop)?;
                give(Finished { unit, subtotal, during: start..Instant::now() })
            }
            _ => count_in_step(self, units, stop, give),
        }
    }

    /// Any piece's subtotal, with nothing left for another thread to steal.
    fn count_alone(&self, piece: Piece, stop: &CancelToken) -> Result<u128, Halt> {
        smallest_pieces(self, piece).iter().map(|piece| self.count_piece(piece, stop)).sum()
    }
}

/// Takes a finished unit, and may end the segment.
pub(crate) type Give<'a> = &'a dyn Fn(Finished) -> Result<(), Halt>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    /// The most units that are worth counting in a row.
    pub(crate) longest: usize,
    /// The most time from a cold start until the first subtotal, in units.
    pub(crate) until_saved: usize,
}

/// A counted unit.
#[derive(Clone, Debug)]
pub(crate) struct Finished {
    pub(crate) unit: u64,
    pub(crate) subtotal: u128,
    pub(crate) during: Range<Instant>,
}

/// Which random part of a piece's work to time, and in what state.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub(crate) seed: u64,
    /// Whether the thread would just have counted the unit before.
    pub(crate) is_warm: bool,
    /// Whether there is time to count all of it.
    pub(crate) is_whole: bool,
}

/// Why a worker gave up on a segment.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    /// It can count no more.
    Failed(Error),
}

impl From<Stopped> for Halt {
    fn from(Stopped: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) fn pieces<T>(parts: impl IntoIterator<Item = T>, kind: fn(T) -> Piece) -> Vec<Piece> {
    parts.into_iter().map(kind).collect()
}

fn smallest_pieces(worker: &(impl Worker + ?Sized), piece: Piece) -> Vec<Piece> {
    match worker.split(&piece) {
        Some(pieces) => pieces.into_iter().flat_map(|it| smallest_pieces(worker, it)).collect(),
        None => vec![piece],
    }
}

/// Leaves the smaller pieces for idle threads to steal.
fn count_shared(
    worker: &(impl Worker + ?Sized),
    piece: &Piece,
    stop: &CancelToken,
) -> Result<u128, Halt> {
    stop.check()?;
    let Some(pieces) = worker.split(piece) else { return worker.count_piece(piece, stop) };
    pieces.par_iter().with_max_len(1).map(|piece| count_shared(worker, piece, stop)).sum()
}

/// Counts on this thread alone. The units all split alike, and each piece shares work with the same
/// piece of the next unit.
fn count_in_step(
    worker: &(impl Worker + ?Sized),
    units: &[u64],
    stop: &CancelToken,
    give: Give<'_>,
) -> Result<(), Halt> {
    let mut pieces =
        Vec::from_iter(units.iter().map(|&unit| smallest_pieces(worker, worker.plan().unit(unit))));
    let mut sums = vec![(0, Duration::ZERO); units.len()];
    while pieces.iter().any(|pieces| !pieces.is_empty()) {
        for ((&unit, pieces), (subtotal, time)) in units.iter().zip(&mut pieces).zip(&mut sums) {
            let (start, Some(piece)) = (Instant::now(), pieces.pop()) else { continue };
            *subtotal += worker.count_piece(&piece, stop)?;
            if pieces.is_empty() {
                give(Finished {
                    unit,
                    subtotal: *subtotal,
                    during: start - *time..Instant::now(),
                })?;
            }
            *time += start.elapsed();
        }
    }
    Ok(())
}
