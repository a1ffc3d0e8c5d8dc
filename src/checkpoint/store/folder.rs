//! A folder of checkpoints, and reading only those that bear on one shard.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::errors::SET_ASIDE;
use super::reader::Reader;
use crate::checkpoint::Notice;
use crate::checkpoint::record::{Header, Records};
use crate::error::{Error, FileProblem};

/// This much of each end of a file holds the runs of a machine with dozens of devices.
const END_BYTES: u64 = 16 << 10;

/// The `*.ckpt` files in a folder and below it. As in a shell, hidden ones are left out.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::io(&path)(
                error
                    .into_io_error()
                    .unwrap_or_else(|| io::Error::other("this link leads in a circle")),
            )
        })?;
        match entry.path().extension().filter(|_| !entry.file_type().is_dir()) {
            Some(kind) if kind == "ckpt" => files.push(entry.into_path()),
            Some(kind) if kind == SET_ASIDE => return Err(FileProblem::SetAside.at(entry.path())),
            _ => {}
        }
    }
    Ok(files)
}

/// What a folder says of one shard.
pub(crate) struct Folder {
    pub(crate) records: Records,
    /// Of the files that were read whole.
    pub(crate) bytes: u64,
    pub(crate) damage: Vec<Notice>,
}

impl Folder {
    /// `expect_room` may refuse, before they are read, files of a number of bytes in all.
    pub(crate) fn read(
        files: &[PathBuf],
        header: &Header,
        expect_room: &dyn Fn(u64) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut folder =
            Self { records: Records::new(header.clone()), bytes: 0, damage: Vec::new() };
        let own = folder.records.own_units();
        let is_elsewhere =
            |ends: &Records| ends.own_units().end <= own.start || own.end <= ends.own_units().start;
        let (mut needed, mut others) = (Vec::new(), Vec::new());
        for path in files {
            match uneventful(path)
                .filter(|ends| ends.header.subject == header.subject && is_elsewhere(ends))
            {
                Some(ends) => {
                    others.push((path, ends.own_units(), Vec::from_iter(ends.runs.into_keys())))
                }
                None => needed.push(path),
            }
        }
        folder.add(&needed, expect_room)?;

        // Whether a device was caught can turn on any subtotal that the plain search or a drop has touched.
        let records = &folder.records;
        let is_telling = |run| records.runs[&run].info.is_plain() || records.is_dropped(run);
        let telling = records.entries.iter().filter(|entry| is_telling(entry.run));
        let telling = BTreeSet::from_iter(
            telling.chain(records.voids.iter().map(|it| &it.0)).map(|it| it.unit),
        );
        others.retain(|(_, units, runs)| {
            telling.range(units.clone()).next().is_some()
                || runs.iter().any(|&run| records.is_dropped(run))
        });
        folder.add(&Vec::from_iter(others.into_iter().map(|(path, ..)| path)), expect_room)?;
        Ok(folder)
    }

    fn add(
        &mut self,
        files: &[&PathBuf],
        expect_room: &dyn Fn(u64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.bytes += files.iter().flat_map(|path| path.metadata()).map(|it| it.len()).sum::<u64>();
        expect_room(self.bytes)?;
        for path in files {
            let file = File::open(path).map_err(Error::io(path))?;
            let mut reader = Reader::new(file, path);
            if let Some(header) = reader.header()? {
                self.records.join(&header, path)?;
                self.damage.extend(reader.add_to(&mut self.records)?);
            }
        }
        Ok(())
    }
}

/// The records at both ends of a long file, if those show that one process wrote it and met no error.
/// A process ends on an error and writes it last, so the middle then holds only units.
fn uneventful(path: &Path) -> Option<Records> {
    let (mut file, mut head, mut tail) = (File::open(path).ok()?, Vec::new(), Vec::new());
    file.metadata().ok().filter(|metadata| metadata.len() > 2 * END_BYTES)?;
    (&file).take(END_BYTES).read_to_end(&mut head).ok()?;
    file.seek(SeekFrom::End(-(END_BYTES as i64))).ok()?;
    file.take(END_BYTES).read_to_end(&mut tail).ok()?;
    let is_line_end = |&byte: &u8| byte == b'\n';
    let head = &head[..head.iter().rposition(is_line_end)?];
    let tail = &tail[tail.iter().position(is_line_end)?..];
    let mut is_damaged = false;
    let ends = Reader::new(head.chain(tail), path).all(&mut |_| is_damaged = true).ok()??;
    let processes =
        BTreeSet::from_iter(ends.runs.iter().map(|(&id, run)| run.info.beside.unwrap_or(id)));
    let is_ordinary =
        ends.runs.values().all(|run| !run.is_dropped && !run.is_faulty && !run.info.is_audit());
    (!is_damaged
        && is_ordinary
        && processes.len() == 1
        && ends.voids.is_empty()
        && ends.doubts.is_empty())
    .then_some(ends)
}
