//! Exit statuses, and the last word on an error.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use nqueens::{Devices, Error};

use crate::terminal;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Done,
    /// The answer is no, or counts disagree.
    No,
    BadInput,
    /// The time limit came, or units are missing.
    Unfinished,
    /// Stopped by the signal with this number.
    Signal(u8),
}

/// A driver's handlers at exit get this long.
const LONGEST_EXIT: Duration = Duration::from_secs(5);

pub fn finish(result: anyhow::Result<Exit>) -> ExitCode {
    let status = match result.unwrap_or_else(|error| report(&error)) {
        Exit::Done => 0,
        Exit::No => 1,
        Exit::BadInput => 2,
        Exit::Unfinished => 3,
        Exit::Signal(number) => 128 + number,
    };
    let _ = std::io::stdout().flush();
    let skip_handlers = move || signal_hook::low_level::exit(status.into());
    if Devices::has_any_hung() {
        skip_handlers();
    }
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(LONGEST_EXIT);
        skip_handlers()
    });
    ExitCode::from(status)
}

/// Tells the user of an error, and gives its status.
pub fn report(error: &anyhow::Error) -> Exit {
    // The library's messages already tell their sources.
    let told = error
        .chain()
        .position(<dyn std::error::Error>::is::<Error>)
        .map_or(usize::MAX, |at| at + 1);
    let causes = Vec::from_iter(error.chain().take(told).map(ToString::to_string));
    terminal::tell(format_args!("error: {}", causes.join(": ")));
    error.downcast_ref().and_then(Error::advice).into_iter().for_each(terminal::tell);
    match error.downcast_ref() {
        Some(
            Error::Disputed { .. }
            | Error::Suspect { .. }
            | Error::WrongCount { .. }
            | Error::SelfTest { .. }
            | Error::DeviceNoise { .. }
            | Error::DeviceWrong { .. }
            | Error::DeviceCaught { .. }
            | Error::DeviceDiffers { .. },
        ) => Exit::No,
        Some(Error::NothingSaved | Error::Unchecked { .. }) => Exit::Unfinished,
        _ => Exit::BadInput,
    }
}
