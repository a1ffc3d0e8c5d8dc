//! Counting a device's units again on the CPU, while the device goes on.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::pool::TICK;
use super::{Fast, Finished, Worker};
use crate::machine::random_seed;
use crate::search::CancelToken;

/// This many of a worker's units wait to be drawn. A new one takes the place of a random one, so all
/// have the same chance, and a card that goes bad after days is not hidden by its past.
const WAITING: usize = 1024;

/// A unit that was counted again.
#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub(crate) recount: Finished,
    /// The worker that counted it first, and what that gave.
    pub(crate) worker: usize,
    pub(crate) claim: u128,
}

pub(super) struct Checks(Mutex<State>);

struct State {
    workers: Vec<Ledger>,
    random: Pcg64,
}

#[derive(Clone, Default)]
struct Ledger {
    /// Units and their subtotals.
    waiting: Vec<(u64, u128)>,
    begun: u64,
    is_checked: bool,
}

impl Checks {
    pub(super) fn new(workers: usize) -> Self {
        let random = Pcg64::seed_from_u64(random_seed());
        Self(Mutex::new(State { workers: vec![Ledger::default(); workers], random }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn offer(&self, worker: usize, finished: &Finished) {
        let State { workers, random } = &mut *self.state();
        let waiting = &mut workers[worker].waiting;
        if waiting.len() == WAITING {
            waiting.swap_remove(random.random_range(0..WAITING));
        }
        waiting.push((finished.unit, finished.subtotal));
    }

    /// A random unit of the worker that has had the fewest checks.
    fn draw(&self) -> Option<(usize, (u64, u128))> {
        let State { workers, random } = &mut *self.state();
        let ready = workers.iter_mut().enumerate().filter(|(_, it)| !it.waiting.is_empty());
        let (worker, Ledger { waiting, begun, .. }) = ready.min_by_key(|(_, it)| it.begun)?;
        *begun += 1;
        Some((worker, waiting.swap_remove(random.random_range(0..waiting.len()))))
    }

    /// One thread's work, until it is stopped.
    pub(super) fn serve(&self, cpu: &Fast, stop: &CancelToken, give: impl Fn(Check)) {
        while !stop.is_cancelled() {
            let (start, Some((worker, (unit, claim)))) = (Instant::now(), self.draw()) else {
                std::thread::sleep(TICK);
                continue;
            };
            let Ok(subtotal) = cpu.count_alone(cpu.plan().unit(unit), stop) else { return };
            let recount = Finished { unit, subtotal, during: start..Instant::now() };
            give(Check { recount, worker, claim });
            self.state().workers[worker].is_checked = true;
        }
    }

    /// Whether each worker that has finished a unit has had a check.
    pub(super) fn has_reached_all(&self) -> bool {
        self.state()
            .workers
            .iter()
            .all(|it| it.is_checked || it.begun == 0 && it.waiting.is_empty())
    }
}
