//! A finished count's automatic checkpoint, kept until its result is safe.

use std::time::Duration;

use super::Saver;
use crate::checkpoint::Notice;

/// An automatic file that holds more of one core's work is worth keeping for an audit.
const KEEP_AFTER: Duration = Duration::from_secs(600);

/// A finished count's [automatic checkpoint](crate::Counter::auto_checkpoint), which stays until
/// it is released. Meanwhile [`run_held`](crate::Counter::run_held) answers from it.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let counter = || nqueens::Counter::new(10).auto_checkpoint(folder.path());
/// let (_, held) = counter().run_held()?;
/// held.keep(); // The result could not be delivered.
/// let (count, held) = counter().run_held()?;
/// assert!(count.solutions == 724 && count.run.resumed);
/// held.release();
/// assert_eq!(folder.path().read_dir()?.count(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "release it once the result is safe, or else keep it"]
pub struct Held {
    saver: Saver,
    is_evidence: bool,
}

impl Held {
    /// `modelled_seconds` is what its units would take one core, which a GPU's own time does not show.
    pub(crate) fn new(mut saver: Saver, modelled_seconds: f64, shows_an_error: bool) -> Self {
        let seconds = modelled_seconds.max(saver.records().thread_time().as_secs_f64());
        let is_evidence = shows_an_error || seconds > KEEP_AFTER.as_secs_f64();
        if is_evidence {
            saver.create();
        }
        Self { saver, is_evidence }
    }

    /// Removes the file, or renames it if the count was large or differs from the published one.
    pub fn release(mut self) -> Vec<Notice> {
        self.saver.retire(self.is_evidence);
        self.saver.notices()
    }

    /// Leaves the file for the next run, and writes it if the count was too short to have one.
    pub fn keep(mut self) -> Vec<Notice> {
        self.saver.create();
        self.saver.notices()
    }
}
