//! Writing a merged file atomically, and never over anything that it does not hold.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::journal::{folder_of, sync, sync_folder_of};
use super::lock::{self, PATIENCE};
use crate::checkpoint::record::{Checksums, LONGEST_SILENCE, RunId};
use crate::checkpoint::trust::Trust;
use crate::error::{Error, FileProblem};

/// A file that was read, and how much of it there was.
#[derive(Debug)]
pub(crate) struct InputFile {
    pub(crate) path: PathBuf,
    pub(crate) len: u64,
    pub(crate) last_run: Option<RunId>,
}

impl InputFile {
    /// Its last run, if a process holds the file and has lately written to it.
    pub(crate) fn writer(&self) -> Option<RunId> {
        let age =
            self.path.metadata().and_then(|it| it.modified()).ok()?.elapsed().unwrap_or_default();
        self.last_run.filter(|_| age <= LONGEST_SILENCE && lock::is_held(&self.path))
    }
}

/// A temporary file that is to become the output.
pub(crate) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    /// The input that it replaces, locked.
    replaced: Option<File>,
}

impl Draft {
    pub(crate) fn new(inputs: &[InputFile], path: &Path) -> Result<Self, Error> {
        let (target, replaced) = if path.symlink_metadata().is_ok() {
            let is_same = |input: &&InputFile| {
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

    /// Returns whether the file system could sync it.
    pub(crate) fn finish(self, trust: &Trust) -> io::Result<bool> {
        if let Some(replaced) = &self.replaced {
            // A file system without modes refuses, and then there are none to keep.
            let _ = self.file.as_file().set_permissions(replaced.metadata()?.permissions());
        }
        let header = &trust.records().header;
        let (checksums, mut out) =
            (Checksums::of(&header.subject), BufWriter::new(self.file.as_file()));
        out.write_all(header.line().as_bytes())?;
        trust
            .evidence()
            .try_for_each(|record| out.write_all(checksums.line(&record).as_bytes()))?;
        let is_synced = sync(out.into_inner()?)?;
        match self.replaced {
            Some(locked) => {
                // Windows renames nothing over an open file, and so keeps out a run that slips in.
                let _locked = Some(locked).filter(|_| !cfg!(windows));
                self.file.persist(&self.target)?
            }
            None => self.file.persist_noclobber(&self.target)?,
        };
        sync_folder_of(&self.target);
        Ok(is_synced)
    }
}
