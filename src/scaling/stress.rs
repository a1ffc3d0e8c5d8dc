//! Keeping every CPU, or some devices, on verified work for a set time.

use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "gpu")]
use super::devices;
use super::fixed_work::{FixedWork, WALK};
use super::intervals::{Finding, Interval, Subject, TimedRun};
use crate::checkpoint::Notice;
use crate::engine::{Callback, Fast, Hardware, Pool, Progress, Threads, Watcher, Worker};
use crate::error::Error;
use crate::method::Method;
use crate::search::{CancelToken, SimdLevel};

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
    timed: TimedRun<'a>,
    method: Method,
    hardware: Hardware,
    on_notice: Callback<'a, Notice>,
}

impl<'a> Stress<'a> {
    /// A test that ends after `time` of work, once there is a result for each thread. Time suspended does not count.
    pub fn new(time: Duration) -> Self {
        Self {
            timed: TimedRun { time, watcher: Watcher::default(), on_interval: Box::new(|_| ()) },
            method: Method::Auto,
            hardware: Hardware::default(),
            on_notice: Box::new(|_| ()),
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

    /// Called at the end of each twentieth of the time, but every 2 to 60 seconds. Each device has a call of its own.
    pub fn on_interval(mut self, callback: impl FnMut(&Interval) + 'a) -> Self {
        self.timed.on_interval = Box::new(callback);
        self
    }

    /// Called with any news of devices.
    pub fn on_notice(mut self, callback: impl FnMut(&Notice) + 'a) -> Self {
        self.on_notice = Box::new(callback);
        self
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress), in seconds.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.timed.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// Ends the test with the results so far, once `token` is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.timed.watcher.cancel = token;
        self
    }

    /// Runs it, and gives the whole as one interval.
    ///
    /// # Errors
    ///
    /// If a setting is impossible. A wrong result is no error, but a [`Fault`](crate::Fault).
    pub fn run(self) -> Result<Interval, Error> {
        self.run_spoilt(|_, subtotal| subtotal)
    }

    /// Tests these `devices` in the place of the CPU, all at once, and gives each one's whole. They count
    /// the work of [`Benchmark::run_on`](crate::Benchmark::run_on), and fill their memory with patterns.
    ///
    /// # Errors
    ///
    /// If a device cannot be opened, or if the test is cancelled before all are.
    #[cfg(feature = "gpu")]
    pub fn run_on(mut self, devices: &crate::device::Devices) -> Result<Vec<Interval>, Error> {
        devices::check_method(self.method)?;
        devices::stress((devices, &self.hardware), &mut self.timed, &mut self.on_notice)
    }

    /// Each thread's results pass through `spoil`, so that a test can make one faulty.
    fn run_spoilt(mut self, spoil: impl Fn(usize, u128) -> u128 + Sync) -> Result<Interval, Error> {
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
        // Each thread goes through all the work by itself, so that none can miss a kernel by chance.
        let count = |[_, thread]: [usize; 2], stop: &CancelToken, give: &dyn Fn(Finding)| {
            // It begins with the shortest item, so that a short test ends on time.
            let round = tasks.last().into_iter().chain(tasks.iter().cycle().skip(thread));
            for &(worker, items) in round {
                for item in items {
                    let Ok(found) = worker.count_alone(worker.plan().unit(item.unit), stop) else {
                        return;
                    };
                    let is_right = spoil(thread, found) == item.subtotal;
                    give(Finding::Result { points: item.points, is_right });
                }
            }
        };
        let cpu = Subject { device: None, cpus: pool.pin() };
        Ok(self.timed.run((&pool, &[cpu]), count).remove(0))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::machine::pinning_order;
    use crate::scaling::Fault;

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
            stress.run_spoilt(spoil_a_cut).unwrap().faults[..],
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
        let whole =
            Stress::new(Duration::from_nanos(1)).threads(2).run_spoilt(slow_and_wrong).unwrap();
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
            .run_spoilt(flip_on_thread_one)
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
