//! From a choice of devices to workers that are built, tested and tuned.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::budget::{Budget, HOST_BYTES_PER_QUEUE};
use super::cache;
use super::choice::Devices;
use super::failure::Failure;
use super::guard::Guarded;
use super::list::{self, Found};
use super::opencl::Compiler;
use super::self_test::SelfTest;
use super::tuner::Tuner;
use super::tuning::Tuning;
use super::watch::{Tell, watched};
use super::worker::{DeviceWorker, Opened};
use crate::engine::{Candidate, Choice, Demand, DeviceSource, Purpose, Tick, Worker};
use crate::error::Error;
use crate::method::Plan;
use crate::search::CancelToken;

/// A shorter count could not win back the time of tuning.
const SHORTEST_TO_TUNE: Duration = Duration::from_secs(180);
/// With fewer of the model's seconds than this, no real device takes that long.
const LEAST_WORK_TO_TUNE: f64 = 10.0;
/// If other programs hold memory, each try asks for this share of the last.
const RETREAT: f64 = 2.0 / 3.0;
/// In a stress test the counts get this share of the memory. The rest is easier to check as ballast.
const STRESSED_SHARE: f64 = 0.25;

/// One chosen device, and its share of what the devices have between them.
pub(super) struct Offer {
    pub(super) found: Found,
    tuning: Tuning,
    test: Arc<SelfTest>,
    /// The most to take of its memory.
    bytes: u64,
    /// How many devices count together, and how many of those have the host's memory.
    together: usize,
    built_in: usize,
}

impl DeviceSource for Devices {
    fn choose(&self, tick: Tick<'_>) -> Result<Choice, Error> {
        let candidate = |offer: Offer| Candidate {
            name: offer.found.name(),
            open: Box::new(move |demand, tick| Ok(Box::new(offer.open(demand, tick)?))),
        };
        let offers = self.offers(Tuning::from_environment()?, tick)?;
        Ok(Choice {
            candidates: offers.into_iter().map(candidate).collect(),
            takes_one: self.takes_one(),
        })
    }
}

impl Devices {
    /// At least one.
    pub(super) fn offers(&self, tuning: Tuning, tick: Tick<'_>) -> Result<Vec<Offer>, Error> {
        let (listing, test) = (list::find(&tuning, tick)?, Arc::new(SelfTest::new()?));
        let picked = self.pick(&listing)?;
        let offer = |found: &&Found| {
            let together = if self.takes_one() { std::slice::from_ref(found) } else { &picked };
            let sharers =
                together.iter().filter(|it| it.device.number == found.device.number).count();
            let memory = found.device.memory_bytes;
            Offer {
                found: Found::clone(found),
                tuning,
                test: Arc::clone(&test),
                bytes: self.memory.map_or(memory / 5 * 4, |asked| asked.min(memory))
                    / sharers as u64,
                together: together.len(),
                built_in: together.iter().filter(|it| it.is_built_in).count(),
            }
        };
        Ok(picked.iter().map(offer).collect())
    }

    /// The first chosen device, opened with no limit on the host's memory, and not tuned.
    pub(super) fn first(&self, plan: &Arc<Plan>, tuning: Tuning) -> Result<DeviceWorker, Error> {
        let tick: Tick<'_> = &mut |_| ControlFlow::Continue(());
        self.offers(tuning, tick)?[0]
            .open(&Demand { plan, purpose: Purpose::Sample, host_bytes: u64::MAX }, tick)
    }
}

impl Offer {
    pub(super) fn open(&self, demand: &Demand<'_>, tick: Tick<'_>) -> Result<DeviceWorker, Error> {
        watched(tick, |stop, tell| {
            self.prepare(demand, stop, tell).map_err(|failure| {
                if stop.is_cancelled() && matches!(failure, Failure::Hung) {
                    tell(format!(
                        "{} was still being opened, and is not waited for",
                        self.found.name()
                    ));
                }
                failure.error(&self.found.name())
            })
        })
    }

    fn prepare(
        &self,
        demand: &Demand<'_>,
        stop: &CancelToken,
        tell: Tell<'_>,
    ) -> Result<DeviceWorker, Failure> {
        let (start, handle) = (Instant::now(), self.found.handle);
        let mut budget = self.budget(demand, self.bytes)?;
        if demand.purpose == Purpose::Stress {
            let share = (STRESSED_SHARE * self.most_bytes(demand) as f64) as u64;
            budget = self.budget(demand, share).unwrap_or(budget);
        }
        let compiler = Guarded::start(self.tuning.patience(stop), move |_| Compiler::new(handle))?;
        let opened = Opened {
            found: self.found.clone(),
            compiler: Arc::new(compiler),
            test: Arc::clone(&self.test),
        };
        let kept = cache::read(&self.found)
            .filter(|_| !self.tuning.is_settled)
            .map(|it| self.tuning.adopt(it));
        let tuning = kept.filter(|&it| opened.program(it, stop).is_ok()).unwrap_or(self.tuning);
        let mut worker = self.take_memory((demand, &opened), (budget, tuning), stop, tell)?;
        match demand.purpose {
            Purpose::Stress => worker.add_ballast(self.most_bytes(demand), stop)?,
            _ if tuning.is_settled => {}
            _ => self.tune(&mut worker, demand, start.elapsed(), (stop, tell))?,
        }
        Ok(worker)
    }

    /// Its share of the host's memory, if that is its own.
    fn host_bytes(&self, demand: &Demand<'_>) -> Option<u64> {
        let others =
            ((self.together - self.built_in) * self.tuning.queues) as u64 * HOST_BYTES_PER_QUEUE;
        self.found
            .is_built_in
            .then(|| demand.host_bytes.saturating_sub(others) / self.built_in as u64)
    }

    fn most_bytes(&self, demand: &Demand<'_>) -> u64 {
        let queues = self.tuning.queues as u64 * HOST_BYTES_PER_QUEUE;
        self.host_bytes(demand).map_or(self.bytes, |it| it.saturating_sub(queues).min(self.bytes))
    }

    fn budget(&self, demand: &Demand<'_>, bytes: u64) -> Result<Budget, Failure> {
        let board = (
            demand.plan.board().size(),
            demand.plan.layout().ok_or(Error::DeviceNeedsCheckerboard)?,
        );
        let (queues, largest) = (self.tuning.queues, self.found.largest_buffer);
        match self.host_bytes(demand) {
            Some(host_bytes) => Budget::shared(board, queues, [bytes, host_bytes], largest),
            None => Budget::within(board, queues, bytes, largest),
        }
    }

    /// A worker that has passed its self-test, with as much of the `wanted` memory as is free.
    fn take_memory(
        &self,
        (demand, opened): (&Demand<'_>, &Opened),
        (wanted, tuning): (Budget, Tuning),
        stop: &CancelToken,
        tell: Tell<'_>,
    ) -> Result<DeviceWorker, Failure> {
        let mut budget = wanted;
        let worker = loop {
            let worker = DeviceWorker::new(demand.plan, opened, (budget, tuning), stop);
            match worker.and_then(|it| it.first_test(stop).map(|()| it)) {
                Err(failure) if failure.may_be_lack_of_memory() => {
                    budget = self
                        .budget(demand, (RETREAT * budget.bytes() as f64) as u64)
                        .or(Err(failure))?;
                }
                worker => break worker?,
            }
        };
        if budget.bytes() < wanted.bytes() {
            let [taken, wanted] = [budget, wanted].map(|it| it.bytes() / 1_000_000);
            tell(format!(
                "{} has too little memory free for {wanted} MB, so it takes {taken} MB",
                self.found.name()
            ));
        }
        Ok(worker)
    }

    /// Tunes the worker if its work is long enough.
    fn tune(
        &self,
        worker: &mut DeviceWorker,
        demand: &Demand<'_>,
        build_time: Duration,
        (stop, tell): (&CancelToken, Tell<'_>),
    ) -> Result<(), Failure> {
        let (units, work) = match demand.purpose {
            Purpose::Count { units, time_limit }
                if time_limit.is_none_or(|it| it > SHORTEST_TO_TUNE) =>
            {
                (units, worker.plan().total_cost(units.iter().copied()) / self.together as f64)
            }
            Purpose::Score { units } => (units, f64::INFINITY),
            _ => return Ok(()),
        };
        if work >= LEAST_WORK_TO_TUNE {
            let tuner = Tuner::new(worker, (demand.plan, units), stop);
            if tuner.pace()?.is_some_and(|pace| pace * work > SHORTEST_TO_TUNE.as_secs_f64()) {
                cache::write(&self.found, tuner.run(build_time, tell)?);
            }
        }
        Ok(())
    }
}
