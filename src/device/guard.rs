//! Threads for the calls to a driver, so that a call which never returns holds up nothing else.
//!
//! The caller waits only while the thread shows signs of life. It then gives the thread up, and
//! whatever that owns is never released, as that could hang too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use super::failure::Failure;
use crate::error::Error;
use crate::search::CancelToken;

/// After a stop, a driver may be silent for this long. Some crash if a program exits while they work.
const GRACE: Duration = Duration::from_secs(2);
const NAP: Duration = Duration::from_millis(50);

static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);

/// Whether any thread of this process was ever given up.
pub(super) fn has_given_up() -> bool {
    HAS_GIVEN_UP.load(Relaxed)
}

/// How long to wait for a sign of life.
#[derive(Clone, Copy)]
pub(super) struct Patience<'a> {
    pub(super) silence: Duration,
    /// Once it is cancelled, the wait is short.
    pub(super) stop: &'a CancelToken,
}

/// A thread's way to show that it is alive.
#[derive(Clone, Default)]
pub(super) struct Pulse(Arc<(AtomicU64, AtomicBool)>);

impl Pulse {
    pub(super) fn beat(&self) {
        self.0.0.fetch_add(1, Relaxed);
    }

    fn beats(&self) -> u64 {
        self.0.0.load(Relaxed)
    }

    /// Fails once the thread is given up.
    pub(super) fn check(&self) -> Result<(), Failure> {
        if self.0.1.load(Relaxed) { Err(Failure::Hung) } else { Ok(()) }
    }

    fn give_up(&self) {
        self.0.1.store(true, Relaxed);
        if !HAS_GIVEN_UP.swap(true, Relaxed) {
            wait_at_exit();
        }
    }
}

type Call<T> = Box<dyn FnOnce(&mut Option<T>) + Send>;

/// A value that lives on a thread of its own.
pub(super) struct Guarded<T: 'static> {
    calls: Sender<Call<T>>,
    pulse: Pulse,
}

impl<T> Guarded<T> {
    pub(super) fn start(
        patience: Patience<'_>,
        make: impl FnOnce(Pulse) -> Result<T, Failure> + Send + 'static,
    ) -> Result<Self, Failure> {
        let (calls, received) = mpsc::channel::<Call<T>>();
        let serve = move || {
            let mut value = None;
            received.into_iter().for_each(|call| call(&mut value));
            std::mem::forget(value);
        };
        // Compilers recurse deeply, and expect the stack of a main thread.
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(serve);
        thread.map_err(|error| Error::ThreadStart(error.to_string()))?;
        let guarded = Self { calls, pulse: Pulse::default() };
        let pulse = guarded.pulse.clone();
        guarded.send(patience, |slot| make(pulse).map(|value| *slot = Some(value)))?;
        Ok(guarded)
    }

    pub(super) fn call<R: Send + 'static>(
        &self,
        patience: Patience<'_>,
        work: impl FnOnce(&mut T) -> Result<R, Failure> + Send + 'static,
    ) -> Result<R, Failure> {
        self.send(patience, |slot| work(slot.as_mut().ok_or(Failure::Hung)?))
    }

    pub(super) fn is_given_up(&self) -> bool {
        self.pulse.check().is_err()
    }

    fn send<R: Send + 'static>(
        &self,
        Patience { silence, stop }: Patience<'_>,
        work: impl FnOnce(&mut Option<T>) -> Result<R, Failure> + Send + 'static,
    ) -> Result<R, Failure> {
        self.pulse.check()?;
        let (sender, result) = mpsc::channel();
        let call = move |slot: &mut Option<T>| {
            CALLS_UNDER_WAY.fetch_add(1, Relaxed);
            let result = work(slot);
            CALLS_UNDER_WAY.fetch_sub(1, Relaxed);
            let _ = sender.send(result);
        };
        self.calls.send(Box::new(call)).map_err(|_| Failure::Hung)?;
        // Naps are added up, since a clock would run on while the process is suspended.
        let (mut beats, mut left) = (self.pulse.beats(), silence);
        while !left.is_zero() {
            match result.recv_timeout(NAP) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => left = left.saturating_sub(NAP),
            }
            if beats != self.pulse.beats() {
                (beats, left) = (self.pulse.beats(), silence);
            }
            if stop.is_cancelled() {
                left = left.min(GRACE);
            }
        }
        self.pulse.give_up();
        Err(Failure::Hung)
    }
}

impl<T> Drop for Guarded<T> {
    fn drop(&mut self) {
        let release = |slot: &mut Option<T>| {
            *slot = None;
            Ok(())
        };
        let _ = self.send(Patience { silence: GRACE, stop: &CancelToken::new() }, release);
    }
}

/// A call that was given up after a stop may only be slow, as a build is. A program that exits would
/// free the compiler's data under it. Handlers run last to first, so this one comes before the driver's.
#[cfg(unix)]
#[allow(unsafe_code, reason = "only the C library runs handlers at exit")]
fn wait_at_exit() {
    const LONGEST_WAIT: Duration = Duration::from_secs(10);

    extern "C" fn wait() {
        let end = std::time::Instant::now() + LONGEST_WAIT;
        while CALLS_UNDER_WAY.load(Relaxed) > 0 && std::time::Instant::now() < end {
            std::thread::sleep(NAP);
        }
    }
    // SAFETY: the handler only reads a static, and sleeps.
    unsafe { libc::atexit(wait) };
}

#[cfg(not(unix))]
fn wait_at_exit() {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_call_is_given_up_for_good_and_one_that_beats_is_not() {
        let stop = &CancelToken::new();
        let (long, short) =
            (Patience { silence: Duration::MAX, stop }, Patience { silence: 10 * NAP, stop });
        let guarded = Guarded::start(long, Ok).unwrap();
        let beating = |pulse: &mut Pulse| {
            for _ in 0..30 {
                std::thread::sleep(NAP / 2);
                pulse.beat();
            }
            Ok(7)
        };
        assert_eq!(guarded.call(short, beating).unwrap(), 7);
        let (_open, gate) = mpsc::channel::<()>();
        assert!(matches!(guarded.call(short, move |_| Ok(gate.recv())), Err(Failure::Hung)));
        assert!(guarded.is_given_up() && guarded.call(long, |_| Ok(())).is_err());
    }
}
