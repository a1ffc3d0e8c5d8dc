//! Catching the signals that ask for a stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::Exit;

/// Those with which schedulers warn of a limit.
#[cfg(unix)]
const WARNINGS: [i32; 3] = {
    use signal_hook::consts::{SIGUSR1, SIGUSR2, SIGXCPU};
    [SIGUSR1, SIGUSR2, SIGXCPU]
};
#[cfg(not(unix))]
const WARNINGS: [i32; 0] = [];

/// Holds the last signal's number, or 0.
#[derive(Default)]
pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    pub fn catch(&self) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()).chain(WARNINGS) {
            signal_hook::flag::register_usize(signal, Arc::clone(&self.0), signal as usize)?;
        }
        // Caught, a file's size limit gives an error like a full disk's, not a core dump.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(())
    }

    pub fn caught(&self) -> Option<Exit> {
        let signal = self.0.load(Ordering::Relaxed);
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
