//! The one backlog from which all workers draw their segments.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::Segments;
use super::pool::TICK;
use super::{Finished, Worker};
use crate::method::Plan;
use crate::search::CancelToken;

pub(super) struct Backlog<'a> {
    plan: &'a Plan,
    units: &'a [u64],
    workers: &'a [Box<dyn Worker>],
    state: Mutex<State<'a>>,
    changed: Condvar,
}

struct State<'a> {
    segments: Segments<'a>,
    /// Units that a lost worker had drawn.
    returned: Vec<u64>,
    /// Units that are drawn, and not yet settled.
    in_flight: usize,
    tallies: Vec<Tally>,
}

/// What one worker has done.
#[derive(Default)]
struct Tally {
    /// The threads that take segments. A lost worker has none.
    threads: usize,
    cost: f64,
    seconds: f64,
}

impl State<'_> {
    /// How many of this worker's threads would be as fast as all the others together.
    fn rivals(&self, worker: usize) -> f64 {
        let speed = |tally: &Tally| tally.cost / tally.seconds;
        let own = speed(&self.tallies[worker]);
        let ratio = |tally: &Tally| Some(speed(tally) / own).filter(|ratio| ratio.is_normal());
        let all = self.tallies.iter().map(|it| it.threads as f64 * ratio(it).unwrap_or(1.0));
        all.sum::<f64>() - 1.0
    }

    fn is_done(&self) -> bool {
        self.segments.is_empty() && self.returned.is_empty() && self.in_flight == 0
    }
}

impl<'a> Backlog<'a> {
    pub(super) fn new(plan: &'a Plan, units: &'a [u64], workers: &'a [Box<dyn Worker>]) -> Self {
        let threads = workers.iter().map(|worker| worker.profile().segments_at_once);
        let tallies = threads.map(|threads| Tally { threads, ..Tally::default() }).collect();
        let segments = Segments::new(plan, units);
        let state = Mutex::new(State { segments, returned: Vec::new(), in_flight: 0, tallies });
        Self { plan, units, workers, state, changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The worker's next segment, all of whose units it must [`settle`](Self::settle).
    pub(super) fn draw(
        &self,
        worker: usize,
        may_wait: bool,
        stop: &CancelToken,
    ) -> Option<Vec<u64>> {
        let mut state = self.state();
        while state.tallies[worker].threads > 0 && !stop.is_cancelled() {
            let (rivals, returned) = (state.rivals(worker), state.returned.pop());
            let segment = returned.map(|unit| vec![unit]).or_else(|| {
                Some(self.units[state.segments.deal(&*self.workers[worker], rivals)?].to_vec())
            });
            // While another worker has units, it may yet be lost.
            if segment.is_some() || !may_wait || self.workers.len() == 1 || state.is_done() {
                state.in_flight += segment.as_ref().map_or(0, Vec::len);
                return segment;
            }
            state = self.changed.wait_timeout(state, TICK).unwrap_or_else(|it| it.into_inner()).0;
        }
        None
    }

    /// Notes a worker's speed, which matters only beside another's.
    pub(super) fn credit(&self, worker: usize, Finished { unit, during, .. }: &Finished) {
        if self.workers.len() > 1 {
            let tally = &mut self.state().tallies[worker];
            tally.cost += self.plan.cost(*unit);
            tally.seconds += (during.end - during.start).as_secs_f64();
        }
    }

    /// Notes that a number of units are `finished`, and takes back the `unfinished` ones.
    pub(super) fn settle(&self, finished: usize, unfinished: Vec<u64>) {
        let mut state = self.state();
        state.in_flight -= finished + unfinished.len();
        state.returned.extend(unfinished.into_iter().rev());
        if self.workers.len() > 1 {
            self.changed.notify_all();
        }
    }

    /// Deals the worker no more. Returns how many are left, unless this one was lost already.
    pub(super) fn lose(&self, worker: usize) -> Option<usize> {
        let tallies = &mut self.state().tallies;
        let was_at_work = std::mem::take(&mut tallies[worker].threads) > 0;
        was_at_work.then(|| tallies.iter().filter(|tally| tally.threads > 0).count())
    }

    pub(super) fn is_lost(&self, worker: usize) -> bool {
        self.state().tallies[worker].threads == 0
    }

    pub(super) fn is_done(&self) -> bool {
        self.state().is_done()
    }
}
