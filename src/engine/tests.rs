//! The engine with several workers, of which one is slow, wrong or lost. They stand in for devices.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::backlog::Backlog;
use super::{Engine, Event};
use super::{Fast, Finished, Fit, Give, Halt, Profile, Worker};
use crate::board::Board;
use crate::error::Error;
use crate::method::checkerboard::Shape;
use crate::method::{Piece, Plan};
use crate::search::CancelToken;

/// The fast search, which adds an `error` to each subtotal, and fails in mid-segment once it has no `units_left`.
struct Faulty {
    fast: Fast,
    error: u128,
    units_left: AtomicUsize,
}

impl Worker for Faulty {
    fn profile(&self) -> Profile {
        self.fast.profile()
    }

    fn plan(&self) -> &Plan {
        self.fast.plan()
    }

    fn holds(&self, shape: Shape) -> Option<bool> {
        self.fast.holds(shape)
    }

    fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        self.fast.split(piece)
    }

    fn count(&self, units: &[u64], stop: &CancelToken, give: Give<'_>) -> Result<(), Halt> {
        for &unit in units {
            let one_fewer = |left: usize| left.checked_sub(1);
            let left = self.units_left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, one_fewer);
            left.map_err(|_| Error::ThreadStart("lost".to_owned()))?;
            self.fast.count(&[unit], stop, &|it| {
                give(Finished { subtotal: it.subtotal + self.error, ..it })
            })?;
        }
        Ok(())
    }

    fn count_piece(&self, piece: &Piece, stop: &CancelToken) -> Result<u128, Halt> {
        self.fast.count_piece(piece, stop)
    }
}

fn walks(size: usize) -> (Arc<Plan>, Vec<u64>) {
    let plan = Plan::new(Board::new(size).unwrap(), "checkerboard-3".parse().unwrap()).unwrap();
    let units = (0..plan.units()).collect();
    (Arc::new(plan), units)
}

fn fast(plan: &Arc<Plan>, threads: usize) -> Fast {
    Fast::new(plan, Fit::ample(plan, threads), None).unwrap()
}

fn faulty(plan: &Arc<Plan>, error: u128, units: usize) -> Box<dyn Worker> {
    Box::new(Faulty { fast: fast(plan, 2), error, units_left: units.into() })
}

fn count(engine: &Engine, units: &[u64]) -> (Vec<Event>, Result<(), Error>) {
    let mut all = Vec::new();
    let outcome = engine.count(units, |events| {
        all.extend(events);
        ControlFlow::Continue(())
    });
    (all, outcome)
}

#[test]
fn a_lost_workers_units_are_counted_once_and_only_the_last_loss_is_an_error() {
    let (plan, units) = walks(16);
    let engine = |lives: [usize; 2]| {
        Engine::new(&plan, lives.map(|it| faulty(&plan, 0, it)).into(), None).unwrap()
    };
    let (events, outcome) = count(&engine([5, usize::MAX]), &units);
    let finished = Vec::from_iter(events.iter().filter_map(Event::finished));
    assert!(outcome.is_ok() && finished.len() == units.len());
    assert_eq!(finished.iter().map(|it| it.subtotal).sum::<u128>(), 14_772_512);

    let (events, outcome) = count(&engine([5, 30]), &units);
    assert!(matches!(outcome, Err(Error::ThreadStart(_))));
    assert_eq!(events.iter().filter(|it| matches!(it, Event::Lost { .. })).count(), 1);
    assert!((30..=35).contains(&events.iter().filter_map(Event::finished).count()));
}

#[test]
fn every_worker_that_finishes_a_unit_is_checked_however_short_the_count() {
    let (plan, units) = walks(14);
    let units = Vec::from_iter(units.into_iter().filter(|&unit| plan.suits_devices(unit)));
    for units in [&units[..1], &units] {
        let workers = [0, 8].map(|error| faulty(&plan, error, usize::MAX)).into();
        let (mut errors, engine) =
            (BTreeMap::new(), Engine::new(&plan, workers, Some(fast(&plan, 1))).unwrap());
        for event in count(&engine, units).0 {
            match event {
                Event::Finished { worker, .. } => _ = errors.entry(worker).or_insert(None),
                Event::Checked(it) => {
                    errors.insert(it.worker, Some(it.claim - it.recount.subtotal));
                }
                Event::Provisional(_) => {}
                Event::Lost { .. } | Event::Caught { .. } => panic!(),
            }
        }
        assert!(
            !errors.is_empty()
                && errors.iter().all(|(&worker, &error)| error == Some(8 * worker as u128)),
            "{errors:?}"
        );
    }
}

/// A simulation, by the units' modelled costs.
#[test]
fn workers_finish_together_even_if_one_is_ten_times_slower() {
    let ((plan, units), start) = (walks(24), Instant::now());
    let workers = [(); 2].map(|()| Box::new(fast(&plan, 3)) as Box<dyn Worker>);
    let (backlog, mut dealt) = (Backlog::new(&plan, &units, &workers), 0);
    let mut threads = [0, 0, 0, 1, 1, 1].map(|worker| (Duration::ZERO, worker));
    while dealt < units.len() {
        let (free_at, worker) = threads.iter_mut().min().unwrap();
        let segment = backlog.draw(*worker, true, &CancelToken::new()).unwrap();
        for &unit in &segment {
            let time = Duration::from_secs_f64(plan.cost(unit) * [1.0, 10.0][*worker]);
            backlog.credit(*worker, &Finished { unit, subtotal: 0, during: start..start + time });
            *free_at += time;
        }
        backlog.settle(segment.len(), Vec::new());
        dealt += segment.len();
    }
    let [first, last] = [threads.iter().min(), threads.iter().max()].map(|it| it.unwrap().0);
    let dearest = units.iter().map(|&unit| plan.cost(unit)).fold(0.0, f64::max);
    assert!((last - first).as_secs_f64() <= 10.0 * dearest, "{threads:?}");
    assert!(last.div_duration_f64(first) < 1.01, "{threads:?}");
}
