//! Keeping every CPU on verified work for a set time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::fixed_work::{FixedWork, Item, WALK};
use crate::engine::{Callback, Clock, Pool, Progress, Watcher, cpu_time};
use crate::engine::{Fast, Hardware, Threads, Worker};
use crate::error::Error;
use crate::method::Method;
use crate::search::{CancelToken, SimdLevel};

/// The time is cut into this many intervals, unless they would be longer or shorter than these.
const INTERVALS: u32 = 20;
const INTERVAL_TIMES: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(60));

/// Sets up a stress test: each thread is pinned to a CPU, and counts the benchmark's fixed work. With
/// the method `checkerboard`, it also counts some cuts of a walk.
///
/// ```
/// use std::time::Duration;
///
/// let whole = nqueens::Stress::new(Duration::from_millis(10)).threads(1).run()?;
/// assert!(whole.units > 0 && whole.faults.is_empty());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[must_use = "a stress test does nothing until it is run"]
pub struct Stress<'a> {
    time: Duration,
    method: Method,
    hardware: Hardware,
    watcher: Watcher<'a>,
    on_interval: Callback<'a, Interval>,
}

/// What a [`Stress`] test did in part of its time, or in all of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// When it began, from the start of the test, less any suspension.
    pub start: Duration,
    /// When it ended.
    pub end: Duration,
    /// As [`Timing::score`](crate::Timing::score).
    pub score: f64,
    /// The share of that time for which the threads had a CPU.
    pub cpu_share: f64,
    /// The results that were checked.
    pub units: u64,
    /// The threads that gave wrong ones.
    pub faults: Vec<Fault>,
}

/// A thread's wrong results in an [`Interval`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// From 0.
    pub thread: usize,
    /// The system's number for its logical CPU. `None` where threads cannot be pinned.
    pub cpu: Option<usize>,
    /// How many.
    pub errors: u64,
}

#[derive(Default)]
struct Tally {
    start: Duration,
    cpu_start: Duration,
    points: u64,
    units: u64,
    /// By thread.
    errors: BTreeMap<usize, u64>,
}

impl Tally {
    fn from(start: Duration) -> Self {
        Self { start, cpu_start: cpu_time(), ..Self::default() }
    }

    fn add(&mut self, thread: usize, item: &Item, found: u128) {
        self.points += item.points;
        self.units += 1;
        if found != item.subtotal {
            *self.errors.entry(thread).or_default() += 1;
        }
    }

    fn until(&self, end: Duration, cpus: &[Option<usize>]) -> Interval {
        let fault =
            |(&thread, &errors): (&usize, &u64)| Fault { thread, cpu: cpus[thread], errors };
        Interval {
            start: self.start,
            end,
            score: self.points as f64 / (end - self.start).as_secs_f64(),
            cpu_share: cpu_time().saturating_sub(self.cpu_start).div_duration_f64(end - self.start)
                / cpus.len() as f64,
            units: self.units,
            faults: self.errors.iter().map(fault).collect(),
        }
    }
}

impl<'a> Stress<'a> {
    /// A test that ends after `time` of work, once there is a result for each thread. Time suspended does not count.
    pub fn new(time: Duration) -> Self {
        Self {
            time,
            method: Method::Auto,
            hardware: Hardware::default(),
            watcher: Watcher::default(),
            on_interval: Box::new(|_| ()),
        }
    }

    /// The default is [`default_threads`](crate::default_threads).
    pub fn threads(mut self, threads: usize) -> Self {
        self.hardware.threads = Some(Threads::Exactly(threads));
        self
    }

    /// Whose fixed work to count.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// As [`Counter::simd`](crate::Counter::simd).
    pub fn simd(mut self, level: SimdLevel) -> Self {
        self.hardware.simd = Some(level);
        self
    }

    /// Called at the end of each twentieth of the time, but every 2 to 60 seconds.
    pub fn on_interval(self, callback: impl FnMut(&Interval) + 'a) -> Self {
        Self { on_interval: Box::new(callback), ..self }
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress), in seconds.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// Ends the test with the results so far, once `token` is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.watcher.cancel = token;
        self
    }

    /// Runs it, and gives the whole as one interval.
    ///
    /// # Errors
    ///
    /// If a setting is impossible. A wrong result is no error, but a [`Fault`].
    pub fn run(self) -> Result<Interval, Error> {
        self.run_on(|_, subtotal| subtotal)
    }

    /// Each thread's results pass through `spoil`, so that a test can make one faulty.
    fn run_on(mut self, spoil: impl Fn(usize, u128) -> u128 + Sync) -> Result<Interval, Error> {
        let threads = self.hardware.threads()?.most();
        // Fewer would leave some CPUs untested.
        self.hardware.threads = Some(Threads::Exactly(threads));
        let (fixed, pool) = (FixedWork::of(self.method), Pool::new(Some(threads))?);
        let mut taken = 0;
        let mut counter = |fixed: &FixedWork| {
            let plan = Arc::new(fixed.plan()?);
            let fit = self.hardware.fit(&plan, &[], taken)?;
            taken = fit.bytes();
            Fast::new(&plan, fit, self.hardware.simd)
        };
        let walk = (self.method != Method::Rows).then(|| counter(&WALK)).transpose()?;
        let own = counter(fixed)?;
        let singles = fixed.items.chunks(1).map(|items| (&own, items));
        let tasks = Vec::from_iter(walk.iter().map(|walk| (walk, WALK.items)).chain(singles));
        let (cpus, mut clock, time) = (pool.pin(), Clock::start(), self.time);
        // Each thread goes through all the work by itself, so that none can miss a kernel by chance.
        let count = |thread: usize, stop: &CancelToken, give: &dyn Fn(_)| {
            // It begins with the shortest item, so that a short test ends on time.
            let round = tasks.last().into_iter().chain(tasks.iter().cycle().skip(thread));
            for &(worker, items) in round {
                for item in items {
                    let Ok(found) = worker.count_alone(worker.plan().unit(item.unit), stop) else {
                        return;
                    };
                    give((thread, item, spoil(thread, found)));
                }
            }
        };

        let length = (time / INTERVALS).clamp(INTERVAL_TIMES.0, INTERVAL_TIMES.1);
        let (mut whole, mut current, mut due) =
            (Tally::from(Duration::ZERO), Tally::from(Duration::ZERO), length);
        let mut untested = BTreeSet::from_iter(0..threads);
        pool.run_on_each(count, |results| {
            for (thread, item, found) in results {
                untested.remove(&thread);
                whole.add(thread, item, found);
                current.add(thread, item, found);
            }
            clock.tick();
            let elapsed = clock.elapsed();
            // A remainder that is too short to score joins the last interval.
            if elapsed >= due && elapsed + length / 2 < time {
                (self.on_interval)(&current.until(elapsed, &cpus));
                current = Tally::from(elapsed);
                due = length.mul_f64(elapsed.div_duration_f64(length).round() + 1.0);
            }
            let (done, remaining) =
                (elapsed.min(time).as_secs(), Some(time.saturating_sub(elapsed)));
            self.watcher.report(Progress { done, total: time.as_secs(), elapsed, remaining })?;
            if elapsed >= time && untested.is_empty() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let end = clock.elapsed();
        (self.on_interval)(&current.until(end, &cpus));
        Ok(whole.until(end, &cpus))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::machine::pinning_order;

    #[test]
    fn cuts_are_counted_and_checked_too() {
        let token = CancelToken::new();
        let spoil_a_cut = |_: usize, subtotal: u128| {
            let is_last_cut = subtotal == WALK.items[WALK.items.len() - 1].subtotal;
            if is_last_cut {
                token.cancel();
            }
            subtotal + u128::from(is_last_cut)
        };
        let stress = Stress::new(Duration::from_secs(60)).threads(1).cancel_token(token.clone());
        assert!(matches!(
            stress.run_on(spoil_a_cut).unwrap().faults[..],
            [Fault { errors: 1, .. }]
        ));
    }

    #[test]
    fn one_wrong_thread_fails_the_shortest_test_however_slow_it_is() {
        let others_done = AtomicU64::new(0);
        let slow_and_wrong = |thread: usize, subtotal: u128| {
            others_done.fetch_add(u64::from(thread != 1), Ordering::Relaxed);
            // A test that went by the sum of all results would end meanwhile.
            while thread == 1 && others_done.load(Ordering::Relaxed) < 2 {
                std::thread::sleep(Duration::from_millis(100));
            }
            subtotal + u128::from(thread == 1)
        };
        let whole = Stress::new(Duration::from_nanos(1)).threads(2).run_on(slow_and_wrong).unwrap();
        assert!(matches!(whole.faults[..], [Fault { thread: 1, .. }]), "{whole:?}");
    }

    #[test]
    fn a_flipped_bit_is_laid_at_the_door_of_its_cpu() {
        let (token, flips, mut intervals) = (CancelToken::new(), AtomicU64::new(0), Vec::new());
        let flip_on_thread_one = |thread: usize, subtotal: u128| {
            if thread == 1 && flips.fetch_add(1, Ordering::Relaxed) == 1 {
                token.cancel();
            }
            subtotal ^ u128::from(thread == 1) << 3
        };
        let stress = Stress::new(Duration::MAX).threads(2).cancel_token(token.clone());
        let whole = stress
            .on_interval(|interval| intervals.push(interval.clone()))
            .run_on(flip_on_thread_one)
            .unwrap();

        let [Fault { thread: 1, cpu, errors }] = whole.faults[..] else { panic!("{whole:?}") };
        assert_eq!(errors, flips.into_inner());
        assert_eq!(
            errors,
            intervals
                .iter()
                .flat_map(|interval| &interval.faults)
                .map(|fault| fault.errors)
                .sum::<u64>()
        );
        if cfg!(target_os = "linux") {
            assert_eq!(cpu, pinning_order().iter().cycle().nth(1).map(|cpu| cpu.id));
        }
    }
}
