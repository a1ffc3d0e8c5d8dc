//! Counting a plan's units on all threads.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rayon::prelude::*;

use super::pool::Pool;
use crate::Error;
use crate::method::{Piece, Plan, Workspace};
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
    /// Only its own thread ever locks one, so nobody waits.
    workspaces: Vec<Slot>,
}

impl Engine {
    pub(crate) fn new(threads: Option<usize>, level: Option<SimdLevel>) -> Result<Self, Error> {
        let backend = Backend::new(level.unwrap_or_else(SimdLevel::best))?;
        let pool = Pool::new(threads)?;
        let workspaces = (0..pool.threads()).map(|_| Slot::default()).collect();
        Ok(Self { pool, backend, workspaces })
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
        self.each_unit(units, |unit, stop| self.count_piece(plan, &plan.unit(unit), stop), watch);
    }

    /// The same by the plain search.
    pub(crate) fn recount(
        &self,
        plan: &Plan,
        units: &[u64],
        watch: impl FnMut(Vec<Finished>) -> ControlFlow<()>,
    ) {
        self.each_unit(units, |unit, stop| recount_piece(plan, &plan.unit(unit), stop), watch);
    }

    fn each_unit(
        &self,
        units: &[u64],
        subtotal: impl Fn(u64, &CancelToken) -> Result<u128, Stopped> + Sync,
        watch: impl FnMut(Vec<Finished>) -> ControlFlow<()>,
    ) {
        let timed = |number: usize, stop: &CancelToken| {
            let (unit, start) = (units[number], Instant::now());
            Ok(Finished { unit, subtotal: subtotal(unit, stop)?, during: start..Instant::now() })
        };
        self.pool.run(units.len(), timed, watch);
    }

    pub(super) fn count_piece(
        &self,
        plan: &Plan,
        piece: &Piece,
        stop: &CancelToken,
    ) -> Result<u128, Stopped> {
        stop.check()?;
        if let Some(pieces) = plan.split(piece) {
            return pieces
                .par_iter()
                .with_max_len(1)
                .map(|piece| self.count_piece(plan, piece, stop))
                .sum();
        }
        plan.count(piece, self.backend, &mut self.workspace(), stop)
    }

    /// Estimates the seconds of a piece that does not split, from a random part of its work.
    pub(super) fn probe_piece(
        &self,
        plan: &Plan,
        piece: &Piece,
        seed: u64,
        stop: &CancelToken,
    ) -> Result<f64, Stopped> {
        plan.probe(piece, seed, self.backend, &mut self.workspace(), stop)
    }

    fn workspace(&self) -> MutexGuard<'_, Workspace> {
        let Slot(workspace) = &self.workspaces[rayon::current_thread_index().unwrap_or(0)];
        workspace.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn recount_piece(plan: &Plan, piece: &Piece, stop: &CancelToken) -> Result<u128, Stopped> {
    stop.check()?;
    match plan.split_finely(piece) {
        Some(pieces) => {
            pieces.par_iter().with_max_len(1).map(|piece| recount_piece(plan, piece, stop)).sum()
        }
        None => plan.recount(piece, stop),
    }
}
