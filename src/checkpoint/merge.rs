//! Reading any mix of one count's files as a whole.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::output::{self, Input};
use super::reader::Reader;
use super::{Audit, Ledger, MissingShards, Notice, Status};
use crate::error::{Error, FileProblem};
use crate::method::Plan;

/// The records of one count, from any of its files: in any order, overlapping, or of
/// different shards. The files may still be being written.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// use nqueens::{Checkpoints, Counter, Shard};
///
/// let files = [1, 2, 3].map(|index| folder.path().join(format!("{index}.ckpt")));
/// for (index, file) in (1..).zip(&files) {
///     Counter::new(12).checkpoint(file).run_shard(Shard::new(index, 3)?)?;
/// }
/// assert_eq!(Checkpoints::read(&files)?.solutions()?, 14_200);
/// assert_eq!(Checkpoints::read(&files[..2])?.missing_shards().unwrap().to_string(), "3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Checkpoints {
    pub(super) ledger: Ledger,
    inputs: Vec<Input>,
    notices: Vec<Notice>,
}

impl Checkpoints {
    /// Reads the files. An empty one, or one that ends within its header, adds nothing.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is no checkpoint or is of another count, or if none has a header.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let (mut merged, mut inputs, mut notices) = (None, Vec::new(), Vec::new());
        for path in paths {
            let path = path.as_ref();
            let file = File::open(path).map_err(Error::io(path))?;
            let mut reader = Reader::new(&file, path);
            let header = reader.header()?;
            if let Some(header) = &header {
                let ledger = merged.get_or_insert_with(|| Ledger::new(header.clone()));
                ledger.join(header, path)?;
                notices.extend(reader.records(ledger)?);
            }
            inputs.push(Input { path: path.to_owned(), len: reader.bytes_read() });
        }
        let mut ledger: Ledger = merged.ok_or(Error::NothingSaved)?;
        ledger.settle();
        Ok(Self { ledger, inputs, notices })
    }

    /// The damage that was found.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// How far the count has come.
    pub fn status(&self) -> Status {
        Status::of(&self.ledger)
    }

    /// The count.
    ///
    /// # Errors
    ///
    /// [`Error::Disputed`] if runs disagree on a unit, else [`Error::Incomplete`] if one is missing.
    pub fn solutions(&self) -> Result<u128, Error> {
        let units = self.plan()?.units();
        self.ledger.expect_agreement()?;
        match self.ledger.missing(0..units).count() as u64 {
            0 => Ok(self.ledger.sum(0..units)),
            missing => Err(Error::Incomplete { missing, units }),
        }
    }

    /// The shards that still lack units, if any run was of a shard.
    pub fn missing_shards(&self) -> Option<MissingShards> {
        MissingShards::of(&self.ledger)
    }

    /// Sets up a recount of some units. Its corrections are made here, not in the files.
    pub fn audit(&mut self) -> Audit<'_> {
        Audit::new(self)
    }

    /// Writes everything to one file, which resumes like any other. It appears whole or not at all.
    ///
    /// # Errors
    ///
    /// As for [`check_output`](Self::check_output), or if the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        output::write(&self.ledger, &self.inputs, path.as_ref())
    }

    /// Tells ahead of a long audit whether [`write`](Self::write) would be refused.
    ///
    /// # Errors
    ///
    /// If the file exists but was not read, is in use, or has changed since it was read, or if
    /// its folder takes no new file.
    pub fn check_output(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        output::Draft::new(&self.inputs, path.as_ref()).map(drop)
    }

    /// The plan that the files name, if it has as many units as they say.
    pub(super) fn plan(&self) -> Result<Plan, Error> {
        let job = &self.ledger.header.job;
        let plan =
            Plan::new(job.board.clone(), job.plan).ok().filter(|plan| plan.units() == job.units);
        let path = self
            .inputs
            .iter()
            .max_by_key(|input| input.len)
            .map_or_else(PathBuf::new, |input| input.path.clone());
        plan.ok_or_else(|| FileProblem::DamagedHeader.at(&path))
    }
}
