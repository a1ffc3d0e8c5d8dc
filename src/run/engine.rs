//! Counting a plan's units on all threads.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::pool::Pool;
use super::stints::Stints;
use crate::error::Error;
use crate::method::{Method, Piece, Plan, Probe, Workspace};
use crate::search::{Backend, CancelToken, SimdLevel, Stopped};

/// A counted unit.
#[derive(Clone, Debug)]
pub(crate) struct Finished {
    pub(crate) unit: u64,
    pub(crate) subtotal: u128,
    pub(crate) during: Range<Instant>,
}

/// Keeps neighbouring threads' workspaces off each other's cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Slot(Mutex<Workspace>);

/// Threads, a vector level, and each thread's memory.
pub(crate) struct Engine {
    pub(crate) pool: Pool,
    backend: Backend,
    /// Whether it counts by the plain search.
    pub(super) is_plain: bool,
    /// Only its own thread ever locks one, so nobody waits.
    workspaces: Vec<Slot>,
}

impl Engine {
    pub(crate) fn new(threads: Option<usize>, level: Option<SimdLevel>) -> Result<Self, Error> {
        let backend = Backend::new(level.unwrap_or_else(SimdLevel::best))?;
        let pool = Pool::new(threads)?;
        let workspaces = (0..pool.threads()).map(|_| Slot::default()).collect();
        Ok(Self { pool, backend, is_plain: false, workspaces })
    }

    pub(crate) fn plain(threads: Option<usize>) -> Result<Self, Error> {
        Ok(Self { is_plain: true, ..Self::new(threads, Some(SimdLevel::Scalar))? })
    }

    /// A tile takes the plain search hours, and only whole units are saved. So all threads share one.
    pub(crate) fn units_at_once(&self, plan: &Plan) -> usize {
        if self.is_plain && plan.id().method() == Method::Checkerboard { 1 } else { self.threads() }
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.threads()
    }

    pub(crate) fn level(&self) -> SimdLevel {
        self.backend.level()
    }

    /// Counts `units` in order, until they are done or `watch` breaks.
    pub(crate) fn count(
        &self,
        plan: &Plan,
        units: &[u64],
        watch: impl FnMut(Vec<Finished>) -> ControlFlow<()>,
    ) {
        let stints = self.stints(plan, units);
        let task = |stint: usize, stop: &CancelToken, give: &dyn Fn(Finished)| match units
            [stints.places(stint)]
        {
            [unit] => {
                let (start, subtotal) =
                    (Instant::now(), self.count_piece(plan, &plan.unit(unit), stop)?);
                give(Finished { unit, subtotal, during: start..Instant::now() });
                Ok(())
            }
            ref units => self.count_stint(plan, units, stop, give),
        };
        self.pool.run_some_at_once(self.units_at_once(plan), stints.len(), task, watch);
    }

    pub(crate) fn stints(&self, plan: &Plan, units: &[u64]) -> Stints {
        if self.is_plain { Stints::single(units) } else { Stints::new(plan, units, self.threads()) }
    }

    /// The units all split alike, and each piece shares work with the same piece of the next unit.
    fn count_stint(
        &self,
        plan: &Plan,
        units: &[u64],
        stop: &CancelToken,
        give: &dyn Fn(Finished),
    ) -> Result<(), Stopped> {
        let mut pieces =
            Vec::from_iter(units.iter().map(|&unit| smallest_pieces(plan, plan.unit(unit))));
        let mut sums = vec![(0, Duration::ZERO); units.len()];
        while pieces.iter().any(|pieces| !pieces.is_empty()) {
            for ((&unit, pieces), (subtotal, time)) in units.iter().zip(&mut pieces).zip(&mut sums)
            {
                let (start, Some(piece)) = (Instant::now(), pieces.pop()) else { continue };
                *subtotal += plan.count(&piece, self.backend, &mut self.workspace(), stop)?;
                if pieces.is_empty() {
                    give(Finished {
                        unit,
                        subtotal: *subtotal,
                        during: start - *time..Instant::now(),
                    });
                }
                *time += start.elapsed();
            }
        }
        Ok(())
    }

    /// A unit's subtotal, with no piece left for another thread to steal.
    pub(crate) fn count_alone(
        &self,
        plan: &Plan,
        piece: &Piece,
        stop: &CancelToken,
    ) -> Result<u128, Stopped> {
        let count = |piece: &Piece| plan.count(piece, self.backend, &mut self.workspace(), stop);
        smallest_pieces(plan, piece.clone()).iter().map(count).sum()
    }

    pub(super) fn split(&self, plan: &Plan, piece: &Piece) -> Option<Vec<Piece>> {
        if self.is_plain { plan.split_finely(piece) } else { plan.split(piece) }
    }

    pub(super) fn count_piece(
        &self,
        plan: &Plan,
        piece: &Piece,
        stop: &CancelToken,
    ) -> Result<u128, Stopped> {
        stop.check()?;
        if let Some(pieces) = self.split(plan, piece) {
            return pieces
                .par_iter()
                .with_max_len(1)
                .map(|piece| self.count_piece(plan, piece, stop))
                .sum();
        }
        if self.is_plain {
            return plan.recount(piece, stop);
        }
        plan.count(piece, self.backend, &mut self.workspace(), stop)
    }

    /// Estimates the seconds of a piece that does not split, from a random part of its work.
    pub(super) fn probe_piece(
        &self,
        plan: &Plan,
        piece: &Piece,
        probe: Probe,
        stop: &CancelToken,
    ) -> Result<f64, Stopped> {
        if self.is_plain {
            // Its pieces are short.
            let start = Instant::now();
            return plan.recount(piece, stop).map(|_| start.elapsed().as_secs_f64());
        }
        plan.probe((piece, probe), self.backend, &mut self.workspace(), stop)
    }

    fn workspace(&self) -> MutexGuard<'_, Workspace> {
        let Slot(workspace) = &self.workspaces[rayon::current_thread_index().unwrap_or(0)];
        workspace.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn smallest_pieces(plan: &Plan, piece: Piece) -> Vec<Piece> {
    match plan.split(&piece) {
        Some(pieces) => pieces.into_iter().flat_map(|piece| smallest_pieces(plan, piece)).collect(),
        None => vec![piece],
    }
}
