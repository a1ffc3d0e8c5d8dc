//! Turning the signals that ask for a stop into a cancellation.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use nqueens::CancelToken;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::Exit;

pub struct Signals {
    /// The last signal's number, or 0.
    caught: Arc<AtomicUsize>,
    token: CancelToken,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let caught = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        }
        Ok(Self { caught, token: CancelToken::new() })
    }

    pub fn token(&self) -> CancelToken {
        self.token.clone()
    }

    /// Cancels the token if a signal has come. Call it with each report of progress.
    pub fn poll(&self) {
        if self.exit().is_some() {
            self.token.cancel();
        }
    }

    pub fn exit(&self) -> Option<Exit> {
        let signal = self.caught.load(Ordering::Relaxed);
        (signal != 0).then_some(Exit::Signal(signal as u8))
    }
}

/// SIGHUP, unless `nohup` has set it to be ignored: catching it would undo that.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    use signal_hook::consts::SIGHUP;

    let ignored = match std::fs::read_to_string("/proc/self/status") {
        Ok(status) => status
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())
            .is_some_and(|ignored| ignored >> (SIGHUP - 1) & 1 == 1),
        // With no way to ask, go by `nohup`'s other mark: it takes the terminal away.
        Err(_) => !io::IsTerminal::is_terminal(&io::stderr()),
    };
    (!ignored).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
