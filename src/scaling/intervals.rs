//! Following a stress test, and summing it up interval by interval.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::time::Duration;

use crate::engine::{Callback, Clock, DeviceName, Pool, Progress, Watcher, cpu_time};
use crate::search::CancelToken;

/// The time is cut into this many intervals, unless they would be longer or shorter than these.
const INTERVALS: u32 = 20;
const INTERVAL_TIMES: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(60));

/// What a [`Stress`](crate::Stress) test did in part of its time, or in all of it.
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
    /// The device that it is of, if it is not of the CPU.
    pub device: Option<DeviceName>,
    /// Why that device could not go on, if it failed in this time. That is one of its faults.
    pub failure: Option<String>,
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

impl Interval {
    #[cfg(feature = "gpu")]
    pub(super) fn fail(&mut self, reason: String) {
        self.faults.push(Fault { thread: 0, cpu: None, errors: 1 });
        self.failure = Some(reason);
    }
}

/// What is under test: the CPU, or a device.
pub(super) struct Subject {
    pub(super) device: Option<DeviceName>,
    /// For each of its threads, the CPU that it is pinned to.
    pub(super) cpus: Vec<Option<usize>>,
}

/// What one of a subject's threads has found.
#[cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only a device can fail"))]
pub(super) enum Finding {
    Result {
        points: u64,
        is_right: bool,
    },
    /// It does no more.
    Failure(String),
}

#[derive(Default)]
struct Tally {
    start: Duration,
    cpu_start: Duration,
    points: u64,
    units: u64,
    /// By thread.
    errors: BTreeMap<usize, u64>,
    failure: Option<String>,
}

impl Tally {
    fn from(start: Duration) -> Self {
        Self { start, cpu_start: cpu_time(), ..Self::default() }
    }

    fn add(&mut self, thread: usize, finding: &Finding) {
        match finding {
            Finding::Result { points, .. } => self.points += points,
            Finding::Failure(reason) => drop(self.failure.get_or_insert_with(|| reason.clone())),
        }
        self.units += 1;
        if !matches!(finding, Finding::Result { is_right: true, .. }) {
            *self.errors.entry(thread).or_default() += 1;
        }
    }

    fn until(&self, end: Duration, Subject { device, cpus }: &Subject) -> Interval {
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
            device: device.clone(),
            failure: self.failure.clone(),
        }
    }
}

/// A test's length, and the caller's ways to follow it.
pub(super) struct TimedRun<'a> {
    pub(super) time: Duration,
    pub(super) watcher: Watcher<'a>,
    pub(super) on_interval: Callback<'a, Interval>,
}

impl TimedRun<'_> {
    /// Has the pool's threads, which are the subjects' in order, each do `work`. That is told the
    /// number of its subject, and its own among that one's threads. It gives each subject's whole.
    pub(super) fn run(
        &mut self,
        (pool, subjects): (&Pool, &[Subject]),
        work: impl Fn([usize; 2], &CancelToken, &dyn Fn(Finding)) + Sync,
    ) -> Vec<Interval> {
        let own_threads =
            |(number, it): (usize, &Subject)| (0..it.cpus.len()).map(move |own| [number, own]);
        let threads = Vec::from_iter(subjects.iter().enumerate().flat_map(own_threads));
        let tallies = |start: Duration| Vec::from_iter(subjects.iter().map(|_| Tally::from(start)));
        let sum_up = |tallies: &[Tally], end: Duration| {
            Vec::from_iter(tallies.iter().zip(subjects).map(|(tally, it)| tally.until(end, it)))
        };
        let (time, mut clock) = (self.time, Clock::start());
        let length = (time / INTERVALS).clamp(INTERVAL_TIMES.0, INTERVAL_TIMES.1);
        let (mut whole, mut current, mut due) =
            (tallies(Duration::ZERO), tallies(Duration::ZERO), length);
        let mut untested = BTreeSet::from_iter(threads.iter().copied());
        pool.run_on_each(
            |thread, stop, give| work(threads[thread], stop, &|it| give((threads[thread], it))),
            |findings| {
                for ([subject, thread], finding) in findings {
                    untested.remove(&[subject, thread]);
                    whole[subject].add(thread, &finding);
                    current[subject].add(thread, &finding);
                }
                clock.tick();
                let elapsed = clock.elapsed();
                // A remainder that is too short to score joins the last interval.
                if elapsed >= due && elapsed + length / 2 < time {
                    sum_up(&current, elapsed).iter().for_each(&mut self.on_interval);
                    current = tallies(elapsed);
                    due = length.mul_f64(elapsed.div_duration_f64(length).round() + 1.0);
                }
                let (done, remaining) =
                    (elapsed.min(time).as_secs(), Some(time.saturating_sub(elapsed)));
                self.watcher.report(Progress {
                    done,
                    total: time.as_secs(),
                    elapsed,
                    remaining,
                })?;
                if elapsed >= time && untested.is_empty() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        let end = clock.elapsed();
        sum_up(&current, end).iter().for_each(&mut self.on_interval);
        sum_up(&whole, end)
    }
}
