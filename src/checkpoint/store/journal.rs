//! A checkpoint file that one process holds, and appends to.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::lock::{self, is_at};
use super::reader::{LONGEST_LINE, Reader};
use crate::checkpoint::Notice;
use crate::checkpoint::record::{Checksums, Header, Record, Records};
use crate::error::{Error, FileProblem};

/// The most finished work that a power cut can take. A killed process loses none of this.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

#[cfg(test)]
thread_local! {
    /// Stands in for a full disk.
    pub(crate) static LARGEST_FILE_IN_TESTS: std::cell::Cell<u64> = const { std::cell::Cell::new(u64::MAX) };
}

#[derive(Debug)]
pub(super) struct Journal {
    pub(super) path: PathBuf,
    file: File,
    /// The file's length, if nobody else has touched it.
    len: u64,
    checksums: Checksums,
    has_header: bool,
    at_line_start: bool,
    unsynced_since: Option<Instant>,
    /// Whether the file system has said that it has no way to sync.
    pub(super) cannot_sync: bool,
}

/// What others have done to a journal's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interference {
    /// It is deleted, replaced or cut short.
    Lost,
    /// Another process writes to it too, as locks that are local to a node allow.
    Shared,
}

impl Journal {
    /// Locks and reads the file, and creates it if need be. Its contents are not changed.
    pub(super) fn open(
        path: &Path,
        patience: Duration,
        tell: &mut dyn FnMut(Notice),
    ) -> Result<(Self, Option<Records>), Error> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(FileProblem::NotAFile.at(path));
        }
        let file = lock::open(path, patience, tell)?;
        let mut reader = Reader::new(&file, path);
        let records = reader.all(tell)?;
        let (len, at_line_start) = (reader.bytes_read(), reader.at_line_start);
        let journal = Self {
            path: path.to_owned(),
            file,
            len,
            checksums: Checksums::default(),
            has_header: records.is_some(),
            at_line_start,
            unsynced_since: None,
            cannot_sync: false,
        };
        Ok((journal, records))
    }

    /// Makes the file ready for records: with a header, and at the start of a line.
    pub(super) fn begin(&mut self, header: &Header) -> Result<(), Error> {
        self.checksums = Checksums::of(&header.subject);
        if self.has_header {
            return self.write((!self.at_line_start).then(|| "\n".to_owned()));
        }
        self.file.set_len(0).map_err(Error::io(&self.path))?;
        self.len = 0;
        self.write([header.line()])?;
        self.sync()?;
        sync_folder_of(&self.path);
        Ok(())
    }

    /// Call it often, even with no records: it also syncs when that is due.
    pub(super) fn append(
        &mut self,
        records: impl IntoIterator<Item = Record>,
    ) -> Result<(), Error> {
        let checksums = self.checksums.clone();
        self.write(records.into_iter().map(|record| checksums.line(&record)))?;
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_INTERVAL) {
            self.sync()
        } else {
            Ok(())
        }
    }

    fn write(&mut self, lines: impl IntoIterator<Item = String>) -> Result<(), Error> {
        let unwritable = |error| FileProblem::Unwritable(error).at(&self.path);
        // On Windows the handle does not append by itself.
        self.file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        let mut out = BufWriter::with_capacity(1 << 16, &self.file);
        let written = lines.into_iter().try_for_each(|line| {
            self.len += line.len() as u64;
            #[cfg(test)]
            if self.len > LARGEST_FILE_IN_TESTS.get() {
                return Err(ErrorKind::StorageFull.into());
            }
            self.unsynced_since.get_or_insert_with(Instant::now);
            out.write_all(line.as_bytes())
        });
        written.and_then(|()| out.flush()).map_err(unwritable)
    }

    /// Cuts off the last lines, of at least `bytes` in all, but never the header.
    pub(super) fn cut(&mut self, bytes: u64) -> Result<(), Error> {
        let (start, mut tail) = (self.len.saturating_sub(bytes + LONGEST_LINE), Vec::new());
        let read =
            self.file.seek(SeekFrom::Start(start)).and_then(|_| self.file.read_to_end(&mut tail));
        read.map_err(Error::io(&self.path))?;
        let mut ends =
            (start + 1..).zip(tail).filter(|&(_, byte)| byte == b'\n').map(|(end, _)| end);
        let first = ends.next();
        if let Some(end) = ends.take_while(|end| end + bytes <= self.len).last().or(first) {
            self.file.set_len(end).map_err(Error::io(&self.path))?;
            (self.len, self.at_line_start) = (end, true);
        }
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<(), Error> {
        self.unsynced_since = None;
        let synced = sync(&self.file);
        self.cannot_sync =
            !synced.map_err(|error| FileProblem::Unwritable(error).at(&self.path))?;
        Ok(())
    }

    /// A quick look, by the file's identity and length.
    pub(super) fn interference(&self) -> Option<Interference> {
        let metadata = is_at(&self.file, &self.path).then(|| self.file.metadata().ok());
        match metadata.flatten().map(|metadata| metadata.len()) {
            Some(len) if len == self.len => None,
            Some(len) if len > self.len => Some(Interference::Shared),
            _ => Some(Interference::Lost),
        }
    }

    /// What the file holds now, if its path still leads to it.
    pub(super) fn read_back(&self) -> Option<Records> {
        (&self.file).rewind().ok()?;
        let records = Reader::new(&self.file, &self.path).all(&mut drop).ok()?;
        records.filter(|_| is_at(&self.file, &self.path))
    }
}

/// Returns whether the file system could.
pub(super) fn sync(file: &File) -> io::Result<bool> {
    let is_synced = was_synced(file.sync_data())?;
    // There that asks for `F_FULLFSYNC`, and a share that refuses it may still take a plain `fsync`.
    #[cfg(target_vendor = "apple")]
    if !is_synced {
        return was_synced(rustix::fs::fsync(file).map_err(io::Error::from));
    }
    Ok(is_synced)
}

/// A file system that has no way to sync is no failure.
fn was_synced(outcome: io::Result<()>) -> io::Result<bool> {
    // The standard library has no kind for it on macOS.
    #[cfg(unix)]
    const NOT_SUPPORTED: i32 = rustix::io::Errno::NOTSUP.raw_os_error();
    #[cfg(not(unix))]
    const NOT_SUPPORTED: i32 = 50;
    match outcome {
        Err(error) if error.raw_os_error() == Some(NOT_SUPPORTED) => Ok(false),
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {
            Ok(false)
        }
        outcome => outcome.map(|()| true),
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a new name survive a power cut, on the systems that can sync a folder.
pub(super) fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    #[test]
    fn only_a_sync_that_is_supported_can_fail() {
        let outcome = |errno: Errno| super::was_synced(Err(errno.into())).ok();
        assert_eq!([Errno::NOTSUP, Errno::INVAL, Errno::NOSYS].map(outcome), [Some(false); 3]);
        assert_eq!([Errno::IO, Errno::NOSPC].map(outcome), [None; 2]);
    }
}
