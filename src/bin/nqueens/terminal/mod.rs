//! Talking to the user. Results go to standard output, and all else to standard error.

pub mod human;
mod meter;
mod monitor;
mod records;
mod signals;
mod stream;
mod svg_file;

use std::fmt::Display;
use std::io::{self, Write};

pub use monitor::Monitor;
pub use records::{Format, Records};
pub use stream::Stream;
pub use svg_file::SvgFile;

/// Writes a line to standard error. If that is closed, there is nobody to tell.
pub fn tell(message: impl Display) {
    let _ = io::stderr().write_all(human::harmless(&format!("{message}\n")).as_bytes());
}

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}
