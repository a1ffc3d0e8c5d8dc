//! A checkpoint file that one process holds, and appends to.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::format::Header;
use super::reader::Reader;
use super::{Ledger, Notice};
use crate::error::{Error, FileProblem};

/// The most finished work that a power cut can take. A killed process loses none of this.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Journal {
    pub(super) path: PathBuf,
    file: File,
    has_header: bool,
    at_line_start: bool,
    unsynced_since: Option<Instant>,
}

impl Journal {
    /// Locks and reads the file, and creates it if need be. Its contents are not changed.
    pub(super) fn open(
        path: &Path,
        tell: &mut dyn FnMut(Notice),
    ) -> Result<(Self, Option<Ledger>), Error> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(FileProblem::NotAFile.at(path));
        }
        let file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
            .map_err(Error::io(path))?;
        lock(&file, path, tell)?;
        let (ledger, at_line_start) = read(&file, path, tell)?;
        Ok((
            Self {
                path: path.to_owned(),
                file,
                has_header: ledger.is_some(),
                at_line_start,
                unsynced_since: None,
            },
            ledger,
        ))
    }

    /// Makes the file ready for records: with a header, and at the start of a line.
    pub(super) fn begin(&mut self, header: &Header) -> Result<(), Error> {
        if self.has_header {
            return self.append(if self.at_line_start { "" } else { "\n" });
        }
        // A handle that only appends may not truncate on every system.
        File::create(&self.path).map_err(Error::io(&self.path))?;
        self.append(&header.line())?;
        self.sync()?;
        sync_folder_of(&self.path);
        Ok(())
    }

    /// Call it often, even with no lines: it also syncs when that is due.
    pub(super) fn append(&mut self, lines: &str) -> Result<(), Error> {
        if !lines.is_empty() {
            self.file
                .write_all(lines.as_bytes())
                .map_err(|error| FileProblem::Unwritable(error).at(&self.path))?;
            self.unsynced_since.get_or_insert_with(Instant::now);
        }
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_INTERVAL) {
            self.sync()
        } else {
            Ok(())
        }
    }

    pub(super) fn sync(&mut self) -> Result<(), Error> {
        self.unsynced_since = None;
        self.file.sync_data().map_err(|error| FileProblem::Unwritable(error).at(&self.path))
    }
}

/// What a file holds, if it has a header, and whether it ends with a whole line.
pub(super) fn read(
    file: &File,
    path: &Path,
    tell: &mut dyn FnMut(Notice),
) -> Result<(Option<Ledger>, bool), Error> {
    let mut reader = Reader::new(file, path);
    let Some(mut ledger) = reader.header()?.map(Ledger::new) else { return Ok((None, true)) };
    reader.records(&mut ledger)?.map(tell);
    ledger.settle();
    Ok((Some(ledger), reader.at_line_start))
}

/// Takes the file for this process until it is closed.
pub(super) fn lock(file: &File, path: &Path, tell: &mut dyn FnMut(Notice)) -> Result<(), Error> {
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(FileProblem::InUse.at(path)),
        Err(TryLockError::Error(_)) => tell(Notice::NoLocks { path: path.to_owned() }),
    }
    // Its last holder may have removed or replaced it since we opened it.
    let is_still_there =
        || io::Result::Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?);
    if is_still_there().unwrap_or(false) { Ok(()) } else { Err(FileProblem::InUse.at(path)) }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a new name survive a power cut, on the systems that can sync a folder.
pub(super) fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}
