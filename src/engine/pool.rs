//! Threads that take numbered tasks in order, while the calling thread watches.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::error::Error;
use crate::machine::{check_threads, default_threads, pinning_order};
use crate::search::{CancelToken, Stopped};

/// How often the watching thread wakes. It adds to the time that a stop takes.
pub(super) const TICK: Duration = Duration::from_millis(50);

pub(crate) struct Pool(rayon::ThreadPool);

/// Stops the threads however the watcher ends, even by a panic in the user's callback.
struct StopOnDrop<'a>(&'a CancelToken);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Pool {
    /// With no number, it has the [`default_threads`].
    pub(crate) fn new(threads: Option<usize>) -> Result<Self, Error> {
        let threads = threads.map_or_else(default_threads, Ok)?;
        check_threads(threads)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map(Self).map_err(|error| Error::ThreadStart(error.to_string()))
    }

    pub(crate) fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Pins each thread to a CPU, and gives each one's CPU where the system allowed that.
    pub(crate) fn pin(&self) -> Vec<Option<usize>> {
        let cpus = pinning_order();
        self.0.broadcast(|thread| {
            let cpu = cpus[thread.index().checked_rem(cpus.len())?];
            // macOS takes it as a hint at most.
            (core_affinity::set_for_current(cpu) && !cfg!(target_os = "macos")).then_some(cpu.id)
        })
    }

    /// Starts tasks `0..tasks` in order. A task may use rayon, and threads with no task left
    /// then steal from it.
    ///
    /// `watch` gets the new results at the start, at every tick and at the end. If it breaks,
    /// the tasks in flight are stopped; it still gets every result that was finished.
    pub(crate) fn run<T: Send>(
        &self,
        tasks: usize,
        task: impl Fn(usize, &CancelToken) -> Result<T, Stopped> + Sync,
        watch: impl FnMut(Vec<T>) -> ControlFlow<()>,
    ) {
        let next = AtomicUsize::new(0);
        self.run_on_each(
            |_, stop, give| take_tasks(&next, tasks, stop, |number| task(number, stop).map(give)),
            watch,
        );
    }

    /// The same, but each thread has one task, which is told the thread's number. It gives any number
    /// of results, each as soon as it has it.
    pub(crate) fn run_on_each<T: Send>(
        &self,
        task: impl Fn(usize, &CancelToken, &dyn Fn(T)) + Sync,
        mut watch: impl FnMut(Vec<T>) -> ControlFlow<()>,
    ) {
        let stop = &CancelToken::new();
        let (task, (sender, results)) = (&task, mpsc::channel());
        // Nothing is sent on this: it disconnects when the last thread is done. Waiting on it,
        // not on the results, spares the watcher a wake-up for every task.
        let (alive, all_done) = mpsc::channel::<Infallible>();
        self.0.in_place_scope(|scope| {
            let _stop_on_drop = StopOnDrop(stop);
            if watch(Vec::new()).is_break() {
                return;
            }
            // A broadcast gives each thread one loop. With plain jobs, a thread that waits for a
            // stolen piece could start a second loop, and leave its unit unfinished beneath it.
            scope.spawn_broadcast(move |_, thread| {
                let _alive = &alive;
                task(thread.index(), stop, &|result| drop(sender.send(result)));
            });
            loop {
                let running = all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout);
                if watch(results.try_iter().collect()).is_break() {
                    stop.cancel();
                }
                if !running {
                    break;
                }
            }
        });
    }
}

/// One thread's share of tasks `0..tasks`, until one fails or `stop` is cancelled. All threads draw from `next`.
pub(super) fn take_tasks<E>(
    next: &AtomicUsize,
    tasks: usize,
    stop: &CancelToken,
    task: impl Fn(usize) -> Result<(), E>,
) {
    while !stop.is_cancelled()
        && let number = next.fetch_add(1, Ordering::Relaxed)
        && number < tasks
        && task(number).is_ok()
    {}
}
