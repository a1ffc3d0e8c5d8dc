//! What the threads of a run tell the one that watches.

use super::Finished;
use super::checks::Check;
use crate::error::Error;

/// Something that has happened in a run. Workers go by their place in the engine.
#[derive(Debug)]
pub(crate) enum Event {
    /// This many units have become provisional, or if negative have ceased to be.
    Provisional(i64),
    /// The unit may be saved.
    Finished {
        worker: usize,
        unit: Finished,
    },
    Checked(Check),
    /// The worker has failed, and the others take its units.
    Lost {
        worker: usize,
        error: Error,
    },
    /// The worker has given a wrong result, which ends the run.
    Caught {
        worker: usize,
    },
}

impl Event {
    pub(crate) fn finished(&self) -> Option<&Finished> {
        if let Self::Finished { unit, .. } = self { Some(unit) } else { None }
    }
}
