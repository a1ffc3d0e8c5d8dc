//! Exit statuses, and the last word on an error.

use std::io;
use std::process::ExitCode;

use crate::terminal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// The answer is no: counts disagree.
    No,
    /// Stopped by the signal with this number.
    Signal(u8),
}

const BAD_INPUT: u8 = 2;

pub fn finish(result: anyhow::Result<Exit>) -> ExitCode {
    ExitCode::from(match result {
        Ok(Exit::Done) => 0,
        Ok(Exit::No) => 1,
        Ok(Exit::Signal(number)) => 128 + number,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            terminal::tell(format_args!("error: {error:#}"));
            BAD_INPUT
        }
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
