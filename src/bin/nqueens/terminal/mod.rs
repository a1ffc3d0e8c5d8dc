//! Talking to the user. Results go to standard output, and all else to standard error.

pub mod human;
mod meter;
mod monitor;
mod output;
mod signals;
mod stream;
mod svg_file;

use std::fmt::Display;
use std::io::{self, Write};

pub use monitor::Monitor;
pub use output::{Format, Output};
pub use stream::Stream;
pub use svg_file::SvgFile;

/// Writes a line to standard error. If that is closed, there is nobody to tell.
pub fn tell(message: impl Display) {
    let _ = io::stderr().write_all(human::harmless(&format!("{message}\n")).as_bytes());
}

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

/// The warning for a shared machine, if it is due. `share` is the part of their time for which some
/// threads had a CPU.
pub fn starvation(threads: impl Display, share: f64) -> Option<String> {
    /// Threads that end unevenly lose a little even on an idle machine.
    const STARVED: f64 = 0.75;
    (0.0 < share && share < STARVED).then(|| format!(
        "{threads} had a CPU for only {:.0}% of the time, so the figures are too slow; the machine was shared, paused or confined",
        100.0 * share
    ))
}

pub fn warn_if_starved(threads: impl Display, share: f64) {
    starvation(threads, share).into_iter().for_each(warn);
}
