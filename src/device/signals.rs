//! Keeping a driver from taking over the signals that stop a count.
//!
//! A compiler that is built on LLVM, as PoCL's is, installs handlers of its own, which swallow some. A
//! signal may also break one of its system calls. So a driver's threads block those signals for good,
//! and the thread that waits for them lets a signal in only after it has put the handlers back.

#![cfg_attr(unix, allow(unsafe_code, reason = "only the C library can put a handler back"))]

#[cfg(unix)]
pub(super) use unix::Shield;

#[cfg(not(unix))]
pub(super) struct Shield;

#[cfg(not(unix))]
impl Shield {
    pub(super) fn raise() -> Self {
        Self
    }

    pub(super) fn let_signals_in(&self) {}
}

#[cfg(unix)]
mod unix {
    use std::mem::zeroed;
    use std::ptr;
    use std::sync::{Arc, Mutex, PoisonError, Weak};

    use libc::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, sigaction, sigset_t};

    const SIGNALS: [i32; 6] = [SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU];

    type Handlers = [sigaction; SIGNALS.len()];

    /// While it stands, its thread blocks the signals, and so does any thread that this one starts.
    pub(crate) struct Shield {
        handlers: Arc<Handlers>,
        earlier_mask: sigset_t,
    }

    impl Shield {
        pub(crate) fn raise() -> Self {
            // A second shield would take the driver's handlers for the program's.
            static SHARED: Mutex<Weak<Handlers>> = Mutex::new(Weak::new());
            let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
            let handlers = shared.upgrade().unwrap_or_else(|| Arc::new(SIGNALS.map(handler)));
            *shared = Arc::downgrade(&handlers);
            Self { handlers, earlier_mask: block() }
        }

        pub(crate) fn let_signals_in(&self) {
            self.lower();
            block();
        }

        fn lower(&self) {
            // SAFETY: the system filled in each handler for its signal, and the mask.
            unsafe {
                for (signal, handler) in SIGNALS.into_iter().zip(&*self.handlers) {
                    sigaction(signal, handler, ptr::null_mut());
                }
                libc::pthread_sigmask(libc::SIG_SETMASK, &self.earlier_mask, ptr::null_mut());
            }
        }
    }

    impl Drop for Shield {
        fn drop(&mut self) {
            self.lower();
        }
    }

    fn handler(signal: i32) -> sigaction {
        // SAFETY: zeros are a valid handler, and the call changes nothing else.
        unsafe {
            let mut handler = zeroed();
            sigaction(signal, ptr::null(), &mut handler);
            handler
        }
    }

    /// Returns the earlier mask.
    fn block() -> sigset_t {
        // SAFETY: zeros are a valid set, and the calls write only to these two.
        unsafe {
            let (mut signals, mut earlier) = (zeroed(), zeroed());
            libc::sigemptyset(&mut signals);
            for signal in SIGNALS {
                libc::sigaddset(&mut signals, signal);
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, &signals, &mut earlier);
            earlier
        }
    }
}
