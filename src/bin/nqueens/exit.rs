//! Exit statuses, and the last word on an error.

use std::process::ExitCode;

use nqueens::Error;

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

pub fn finish(result: anyhow::Result<Exit>) -> ExitCode {
    ExitCode::from(match result.unwrap_or_else(|error| report(&error)) {
        Exit::Done => 0,
        Exit::No => 1,
        Exit::BadInput => 2,
        Exit::Unfinished => 3,
        Exit::Signal(number) => 128 + number,
    })
}

fn report(error: &anyhow::Error) -> Exit {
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
            | Error::DeviceCaught { .. }
            | Error::DeviceDiffers { .. },
        ) => Exit::No,
        Some(Error::NothingSaved | Error::Unchecked { .. }) => Exit::Unfinished,
        _ => Exit::BadInput,
    }
}
