//! Exit statuses, and the last word on an error.

use std::process::ExitCode;

use nqueens::Error;

use crate::terminal::{self, human};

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
    if let Some(Error::DeviceDiffers { unit, run, checkpoint, .. }) = error.downcast_ref() {
        terminal::tell(match checkpoint.as_deref().map(|path| (path.is_dir(), human::shell_word(path))) {
            Some((true, _)) => "run the same command again: the plain search then decides, and a faulty device is left out".to_owned(),
            Some((false, file)) => format!(
                "to let the plain search decide, run: nqueens audit {file} --unit {unit} -o {file}\n\
                 then count on without the faulty part; if it is the device, the units of {run} and its other runs are counted again"
            ),
            None => "nothing is saved; count again without that device, or with --checkpoint so that an audit can decide".to_owned(),
        });
    }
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
