use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::engine::{
    Candidate, Choice, Demand, DeviceName, DeviceSource, Fast, Finished, Fit, Give, Halt, Profile,
    Search, Tick, Worker,
};
use crate::error::Error;
use crate::job::Counter;
use crate::method::{Piece, Plan};
use crate::search::CancelToken;

/// It is above every true total. Each error is a higher power of two, so a total says which it holds.
pub const FIRST_ERROR: u128 = 1 << 24;
const MOST_ERRORS: usize = 70;

/// A board, its true subtotals, and the errors that cards have made on it.
pub struct Truth {
    pub board: Board,
    id: &'static str,
    pub subtotals: Vec<u128>,
    pub errors: Mutex<Vec<Slip>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Slip {
    pub error: u128,
    pub card: usize,
    pub unit: u64,
    /// Whether the card would have failed a self-test from then on.
    pub is_lasting: bool,
}

/// What befalls a card in one process, after a number of its own units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Card {
    pub number: usize,
    pub wrong_after: Option<usize>,
    pub lost_after: Option<usize>,
    /// One unit in this many is wrong, and no self-test is.
    pub slips_every: Option<usize>,
}

impl Truth {
    pub fn of(board: Board, id: &'static str) -> Arc<Self> {
        let plan = Arc::new(Plan::new(board.clone(), id.parse().unwrap()).unwrap());
        let cpu = Fast::new(&plan, Fit::ample(&plan, 1), None).unwrap();
        let subtotals = (0..plan.units())
            .map(|unit| cpu.count_alone(plan.unit(unit), &CancelToken::new()).unwrap());
        Arc::new(Self { board, id, subtotals: subtotals.collect(), errors: Mutex::default() })
    }

    pub fn total(&self) -> u128 {
        self.subtotals.iter().sum()
    }

    pub fn counter<'a>(self: &Arc<Self>, cards: &[Card]) -> Counter<'a> {
        let counter = Counter::for_board(&self.board).plan(self.id).threads(1);
        if cards.is_empty() {
            counter
        } else {
            counter.simulated_devices(Machine(Arc::clone(self), cards.to_vec()))
        }
    }
}

struct Machine(Arc<Truth>, Vec<Card>);

impl DeviceSource for Machine {
    fn choose(&self, _: Tick<'_>) -> Result<Choice, Error> {
        let candidate = |&card: &Card| {
            let (number, address) = (card.number, Some(format!("uuid-{}", card.number)));
            let name = DeviceName {
                number,
                name: "card".to_owned(),
                kind: "gpu",
                driver: String::new(),
                address,
            };
            let (truth, own_name) = (Arc::clone(&self.0), name.clone());
            let open = move |demand: &Demand<'_>, _: Tick<'_>| {
                let (truth, plan) = (Arc::clone(&truth), Arc::clone(demand.plan));
                let worker =
                    Simulated { truth, plan, card, name: own_name.clone(), done: 0.into() };
                match worker.test(&CancelToken::new()) {
                    Err(Halt::Failed(error)) => Err(error),
                    _ => Ok(Box::new(worker) as Box<dyn Worker>),
                }
            };
            Candidate { name, open: Box::new(open) }
        };
        Ok(Choice { candidates: self.1.iter().map(candidate).collect(), takes_one: false })
    }
}

struct Simulated {
    truth: Arc<Truth>,
    plan: Arc<Plan>,
    card: Card,
    name: DeviceName,
    done: AtomicUsize,
}

impl Simulated {
    fn is_past(&self, units: Option<usize>) -> bool {
        units.is_some_and(|units| self.done.load(SeqCst) >= units)
    }

    fn answer(&self) -> Result<(), Halt> {
        let lost = || Error::Device { device: self.name.to_string(), cause: "was lost".to_owned() };
        if self.is_past(self.card.lost_after) { Err(lost().into()) } else { Ok(()) }
    }

    fn error(&self, unit: u64) -> u128 {
        let (is_lasting, done) =
            (self.is_past(self.card.wrong_after), self.done.fetch_add(1, SeqCst) + 1);
        let mut errors = self.truth.errors.lock().unwrap();
        if errors.len() == MOST_ERRORS
            || !is_lasting && self.card.slips_every.is_none_or(|every| done % every != 0)
        {
            return 0;
        }
        let error = FIRST_ERROR << errors.len();
        errors.push(Slip { error, card: self.card.number, unit, is_lasting });
        error
    }
}

impl Worker for Simulated {
    fn profile(&self) -> Profile {
        Profile {
            search: Search::Device(self.name.clone()),
            threads: 1,
            segments_at_once: 1,
            bytes: 0,
            device_bytes: None,
        }
    }

    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn split(&self, _: &Piece) -> Option<Vec<Piece>> {
        None
    }

    /// Each unit claims a second, so that self-tests fall due.
    fn count(&self, units: &[u64], stop: &CancelToken, give: Give<'_>) -> Result<(), Halt> {
        units.iter().try_for_each(|&unit| {
            stop.check()?;
            self.answer()?;
            let error = if self.plan.suits_devices(unit) { self.error(unit) } else { 0 };
            let (subtotal, now) = (self.truth.subtotals[unit as usize] + error, Instant::now());
            give(Finished { unit, subtotal, during: now..now + Duration::from_secs(1) })
        })
    }

    fn test(&self, _: &CancelToken) -> Result<(), Halt> {
        self.answer()?;
        let failed = || Error::SelfTest { device: self.name.to_string() };
        if self.is_past(self.card.wrong_after) { Err(failed().into()) } else { Ok(()) }
    }

    fn count_piece(&self, _: &Piece, _: &CancelToken) -> Result<u128, Halt> {
        unreachable!("it looks whole units up")
    }
}
