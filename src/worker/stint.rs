//! A *stint* is some consecutive units that one thread counts in a row, and the ways to go through one.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Finished, Give, Halt, Worker};
use crate::method::{Piece, Plan};
use crate::search::{CancelToken, Stopped};

/// A walk that is counted in pieces saves none of a stint's units until the last piece begins. So
/// many keep the extra fills to a tenth, and the loss at a stop to a third of a walk.
const LONGEST_SPLIT_STINT: usize = 10;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stint {
    /// The most units that are worth counting in a row.
    pub(crate) longest: usize,
    /// The most time from a cold start until the first subtotal, in units.
    pub(crate) until_saved: usize,
}

impl Stint {
    pub(crate) const SINGLE: Self = Self { longest: 1, until_saved: 1 };

    /// Along the unit's walk, for a worker that holds cells from cut to cut.
    pub(crate) fn along_walk(plan: &Plan, first: u64, is_whole: bool) -> Self {
        let rest = plan.rest_of_walk(first);
        let longest = rest.div_ceil(if is_whole { 1 } else { rest.div_ceil(LONGEST_SPLIT_STINT) });
        Self { longest, until_saved: 1 + if is_whole { 1 } else { longest } }
    }
}

/// Counts on this thread alone. The units all split alike, and each piece shares work with the same
/// piece of the next unit.
pub(crate) fn count_in_step(
    (worker, plan): (&dyn Worker, &Plan),
    units: &[u64],
    mut count: impl FnMut(&Piece) -> Result<u128, Halt>,
    give: Give<'_>,
) -> Result<(), Halt> {
    let mut pieces =
        Vec::from_iter(units.iter().map(|&unit| smallest_pieces(worker, plan.unit(unit))));
    let mut sums = vec![(0, Duration::ZERO); units.len()];
    while pieces.iter().any(|pieces| !pieces.is_empty()) {
        for ((&unit, pieces), (subtotal, time)) in units.iter().zip(&mut pieces).zip(&mut sums) {
            let (start, Some(piece)) = (Instant::now(), pieces.pop()) else { continue };
            *subtotal += count(&piece)?;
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

pub(super) fn smallest_pieces(worker: &dyn Worker, piece: Piece) -> Vec<Piece> {
    match worker.split(&piece) {
        Some(pieces) => pieces.into_iter().flat_map(|it| smallest_pieces(worker, it)).collect(),
        None => vec![piece],
    }
}

/// Counts one unit, and leaves its pieces for idle threads to steal.
pub(super) fn count_shared(
    (worker, plan): (&dyn Worker, &Plan),
    unit: u64,
    count: &(dyn Fn(&Piece) -> Result<u128, Stopped> + Sync),
    stop: &CancelToken,
) -> Result<Finished, Stopped> {
    fn sum(
        worker: &dyn Worker,
        piece: &Piece,
        count: &(dyn Fn(&Piece) -> Result<u128, Stopped> + Sync),
        stop: &CancelToken,
    ) -> Result<u128, Stopped> {
        stop.check()?;
        let Some(pieces) = worker.split(piece) else { return count(piece) };
        pieces.par_iter().with_max_len(1).map(|piece| sum(worker, piece, count, stop)).sum()
    }
    let start = Instant::now();
    let subtotal = sum(worker, &plan.unit(unit), count, stop)?;
    Ok(Finished { unit, subtotal, during: start..Instant::now() })
}
