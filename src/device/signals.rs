//! Keeping a driver from taking over the signals that stop a count.
//!
//! A compiler that is built on LLVM, as PoCL's is, installs handlers of its own, which swallow some.

#![cfg_attr(unix, allow(unsafe_code, reason = "only the C library can put a handler back"))]

/// Runs `load_driver`, and then gives those signals the handlers that they had before.
#[cfg(unix)]
pub(super) fn kept<T>(load_driver: impl FnOnce() -> T) -> T {
    use std::mem::MaybeUninit;
    use std::ptr;

    use libc::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, sigaction};

    // Another thread would take the driver's handlers for the program's.
    static ALONE: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = ALONE.lock();
    let handlers = [SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU].map(|signal| {
        let mut handler = MaybeUninit::uninit();
        // SAFETY: it changes nothing, and writes only to `handler`.
        let is_read = unsafe { sigaction(signal, ptr::null(), handler.as_mut_ptr()) } == 0;
        is_read.then_some((signal, handler))
    });
    let loaded = load_driver();
    for (signal, handler) in handlers.into_iter().flatten() {
        // SAFETY: the system filled in this handler, for this signal.
        unsafe { sigaction(signal, handler.as_ptr(), ptr::null_mut()) };
    }
    loaded
}

#[cfg(not(unix))]
pub(super) fn kept<T>(load_driver: impl FnOnce() -> T) -> T {
    load_driver()
}
