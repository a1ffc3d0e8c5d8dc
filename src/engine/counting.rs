//! One thread's part in a count: drawing units, counting them, and vouching for them.

use std::cell::RefCell;

use super::Event;
use super::backlog::Backlog;
use super::checks::Checks;
use super::provisional::Provisional;
use super::{Finished, Halt, Worker};
use crate::error::Error;
use crate::method::Plan;
use crate::search::CancelToken;

pub(super) struct Counting<'a, 'q> {
    pub(super) plan: &'a Plan,
    pub(super) workers: &'a [Box<dyn Worker>],
    /// The one that this thread belongs to.
    pub(super) worker: usize,
    pub(super) backlog: &'a Backlog<'q>,
    /// Only a count on devices has them. An audit compares each subtotal anyway.
    pub(super) checks: Option<&'a Checks>,
    pub(super) provisional: RefCell<Provisional>,
    pub(super) stop: &'a CancelToken,
    pub(super) give: &'a dyn Fn(Result<Event, Error>),
}

impl Counting<'_, '_> {
    pub(super) fn run(&self) {
        loop {
            // Others may be waiting for its provisional units, so with those it must not wait for them.
            let may_wait = self.provisional.borrow().is_empty();
            match self.backlog.draw(self.worker, may_wait, self.stop) {
                Some(segment) => self.count(segment),
                None if may_wait => return,
                None => self.end_with(self.vouch(), Vec::new()),
            }
        }
    }

    fn count(&self, segment: Vec<u64>) {
        let (worker, unfinished) = (self.worker, RefCell::new(segment.clone()));
        let outcome = self.workers[worker].count(&segment, self.stop, &|unit| {
            unfinished.borrow_mut().retain(|&other| other != unit.unit);
            self.backlog.credit(worker, &unit);
            let Some(checks) = self.checks else {
                self.finish(unit);
                return Ok(());
            };
            // A device leaves small units to the CPU, and a check of one of those would show nothing.
            if self.plan.suits_devices(unit.unit) {
                checks.offer(worker, &unit);
            }
            self.provisional.borrow_mut().add(unit);
            (self.give)(Ok(Event::Provisional(1)));
            if self.provisional.borrow().is_due() { self.vouch() } else { Ok(()) }
        });
        self.end_with(outcome, unfinished.into_inner());
    }

    fn finish(&self, unit: Finished) {
        (self.give)(Ok(Event::Finished { worker: self.worker, unit }));
        self.backlog.settle(1, Vec::new());
    }

    /// Lets the provisional units be saved if the device passes its self-test, and gives them back if not.
    fn vouch(&self) -> Result<(), Halt> {
        let units = self.provisional.borrow_mut().take();
        let tested = match self.backlog.is_lost(self.worker) {
            true => Err(Halt::Stopped),
            false => self.workers[self.worker].test(self.stop),
        };
        (self.give)(Ok(Event::Provisional(-(units.len() as i64))));
        match tested {
            Ok(()) => units.into_iter().for_each(|unit| self.finish(unit)),
            Err(_) => self.backlog.settle(0, units.iter().map(|it| it.unit).collect()),
        }
        tested
    }

    /// Tells of any failure, and gives back the `unfinished` units.
    fn end_with(&self, outcome: Result<(), Halt>, unfinished: Vec<u64>) {
        if let Err(Halt::Failed(error)) = outcome {
            let worker = self.worker;
            match self.backlog.lose(worker) {
                _ if error.is_wrong_result() => {
                    (self.give)(Ok(Event::Caught { worker }));
                    (self.give)(Err(error));
                }
                Some(0) => (self.give)(Err(error)),
                Some(_) => (self.give)(Ok(Event::Lost { worker, error })),
                None => {}
            }
        }
        self.backlog.settle(0, unfinished);
    }
}
