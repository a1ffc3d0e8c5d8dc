//! Writing a merged file atomically, and never over anything that it does not hold.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Ledger;
use super::format::Seal;
use super::journal::{folder_of, sync_folder_of};
use super::lock::{self, PATIENCE};
use crate::error::{Error, FileProblem};

/// A file that was read, and how much of it there was.
#[derive(Debug)]
pub(super) struct Input {
    pub(super) path: PathBuf,
    pub(super) len: u64,
}

/// A temporary file that is to become the output.
pub(super) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    /// The input that it replaces, locked.
    replaced: Option<File>,
}

impl Draft {
    pub(super) fn new(inputs: &[Input], path: &Path) -> Result<Self, Error> {
        let (target, replaced) = if path.symlink_metadata().is_ok() {
            let is_same = |input: &&Input| {
                path.is_file() && same_file::is_same_file(&input.path, path).unwrap_or(false)
            };
            let input =
                inputs.iter().find(is_same).ok_or_else(|| FileProblem::NotAnInput.at(path))?;
            // With no locks, the length still shows a run at work.
            let file = lock::open(path, PATIENCE, &mut drop)?;
            if file.metadata().map_err(Error::io(path))?.len() != input.len {
                return Err(FileProblem::InUse.at(path));
            }
            (path.canonicalize().map_err(Error::io(path))?, Some(file))
        } else {
            (path.to_owned(), None)
        };
        let file =
            tempfile::Builder::new().make_in(folder_of(&target), |path| File::create_new(path));
        Ok(Self { file: file.map_err(Error::io(path))?, target, replaced })
    }

    fn finish(self, ledger: &Ledger) -> io::Result<()> {
        let seal = Seal::of(&ledger.header.job);
        let mut out = BufWriter::new(self.file.as_file());
        out.write_all(ledger.header.line().as_bytes())?;
        for record in ledger.records_beyond(&Ledger::new(ledger.header.clone())) {
            out.write_all(seal.line(&record).as_bytes())?;
        }
        out.into_inner()?.sync_all()?;
        match self.replaced {
            Some(locked) => {
                // Windows renames nothing over an open file, and so keeps out a run that slips in.
                let _locked = Some(locked).filter(|_| !cfg!(windows));
                self.file.persist(&self.target)?
            }
            None => self.file.persist_noclobber(&self.target)?,
        };
        sync_folder_of(&self.target);
        Ok(())
    }
}

pub(super) fn write(ledger: &Ledger, inputs: &[Input], path: &Path) -> Result<(), Error> {
    Draft::new(inputs, path)?.finish(ledger).map_err(Error::io(path))
}
