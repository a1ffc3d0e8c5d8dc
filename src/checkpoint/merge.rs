//! Reading any mix of one count's files as a whole.

use std::cell::LazyCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::record::{Header, Record, Records, RunId, Subject, unix_time};
use super::store::{Draft, InputFile, Reader, files_in, mark_errors};
use super::{AuditSummary, MissingShards, Notice, RunStatus, Status, Trust};
use crate::board::Board;
use crate::error::{Error, FileProblem};
use crate::machine::Memory;
use crate::method::Plan;

/// A line of a long file has at least this many bytes.
const BYTES_PER_LINE: u64 = 40;
/// The memory for a line: its entry, and its part of the plan and of an audit's lists.
const MEMORY_PER_LINE: u64 = 52;
/// Smaller files fit wherever the program starts.
const SMALL_FILES: u64 = 1 << 20;

type LazyPlan = Arc<OnceLock<Option<Arc<Plan>>>>;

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
    trust: Trust,
    inputs: Vec<InputFile>,
    notices: Vec<Notice>,
    /// Made on first use, since that takes a while on a large board.
    plan: LazyPlan,
}

impl Checkpoints {
    /// Reads the files. An empty one, or one that ends within its header, adds nothing.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, is no checkpoint or is of another count, if none has a header, or if
    /// they do not fit in memory.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Self::read_within(paths, None)
    }

    /// As [`read`](Self::read), under a limit like that of [`Counter::memory`](crate::Counter::memory).
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_within(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        memory: Option<u64>,
    ) -> Result<Self, Error> {
        let paths = Vec::from_iter(paths);
        let bytes: u64 =
            paths.iter().flat_map(|path| path.as_ref().metadata()).map(|it| it.len()).sum();
        let (lines, limits) = (bytes / BYTES_PER_LINE, LazyCell::new(|| Memory::limits(memory)));
        let expect_room = |bytes: u64| match bytes {
            ..=SMALL_FILES => Ok(()),
            _ => Memory::expect_room(&limits, bytes / BYTES_PER_LINE * MEMORY_PER_LINE),
        };
        expect_room(bytes)?;
        let nothing = |header: &Header| Records {
            entries: Vec::with_capacity(lines as usize),
            ..Records::new(header.clone())
        };
        let (mut merged, mut inputs, mut notices) = (None, Vec::new(), Vec::new());
        for path in &paths {
            let path = path.as_ref();
            let file = File::open(path).map_err(Error::io(path))?;
            let mut reader = Reader::new(&file, path);
            let header = reader.header()?;
            if let Some(header) = &header {
                let records = merged.get_or_insert_with(|| nothing(header));
                records.join(header, path)?;
                notices.extend(reader.add_to(records)?);
            }
            inputs.push(InputFile {
                path: path.to_owned(),
                len: reader.bytes_read(),
                last_run: reader.last_run,
            });
        }
        // Only now is the length of a pipe known.
        expect_room(inputs.iter().map(|input| input.len).sum())?;
        let trust = Trust::of(merged.ok_or(Error::NothingSaved)?);
        notices.extend(Notice::of_drops(&trust));
        Ok(Self { trust, inputs, notices, plan: Arc::default() })
    }

    /// [Reads](Self::read) each file by itself. Files of one count share their plan, which makes
    /// the [`status`](Self::status) of a thousand quick.
    pub fn read_each(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> impl Iterator<Item = Result<Self, Error>> {
        let mut last: Option<(Subject, LazyPlan)> = None;
        paths.into_iter().map(move |path| {
            let file = Self::read([path])?;
            last.take_if(|(subject, _)| subject != file.subject());
            let (_, plan) = last.get_or_insert_with(|| (file.subject().clone(), Arc::default()));
            Ok(Self { plan: Arc::clone(plan), ..file })
        })
    }

    /// The `*.ckpt` files in a folder and below it, except hidden ones.
    ///
    /// # Errors
    ///
    /// If a folder cannot be read.
    pub fn files_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        files_in(folder.as_ref())
    }

    pub(crate) fn subject(&self) -> &Subject {
        &self.trust.records().header.subject
    }

    pub(crate) fn trust(&self) -> &Trust {
        &self.trust
    }

    /// The records, if they are of this subject.
    pub(crate) fn into_records(self, subject: &Subject) -> Result<Records, Error> {
        subject.expect(self.subject(), &self.main_path()).map(|()| self.trust.into_records())
    }

    /// Rules anew, with more records.
    pub(crate) fn add(&mut self, more: impl IntoIterator<Item = Record>) {
        let more = Vec::from_iter(more);
        self.change(|records| {
            records.entries.reserve_exact(more.len());
            more.into_iter().for_each(|record| records.add(record));
        });
    }

    /// Numbers the hosts and the cards in place of their names, and leaves out the jobs.
    pub(crate) fn number_machines(&mut self) {
        self.change(Records::number_machines);
    }

    fn change(&mut self, change: impl FnOnce(&mut Records)) {
        let nothing = Trust::of(Records::new(self.trust.records().header.clone()));
        let mut records = std::mem::replace(&mut self.trust, nothing).into_records();
        change(&mut records);
        self.trust = Trust::of(records);
        self.notices.retain(|notice| !matches!(notice, Notice::DropErases { .. }));
        self.notices.extend(Notice::of_drops(&self.trust));
    }

    /// The board that is being counted. Fixed queens show as the squares that they close.
    pub fn board(&self) -> &Board {
        &self.subject().board
    }

    /// The damage that was found, and the units that it or a drop has left in doubt.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The units of the whole count, even if the files are of one shard.
    pub fn units(&self) -> u64 {
        self.subject().units
    }

    /// Those of them that have a subtotal which can be trusted.
    pub fn units_done(&self) -> u64 {
        self.trust.all_counted().filter_map(|counted| counted.subtotal()).count() as u64
    }

    /// How far the count has come.
    pub fn status(&self) -> Status {
        self.trust.status(|| self.plan().ok().map(|plan| &**plan))
    }

    /// Every run, in the order of their starts.
    pub fn runs(&self) -> Vec<RunStatus> {
        self.trust
            .runs(unix_time(), &Vec::from_iter(self.inputs.iter().filter_map(InputFile::writer)))
    }

    /// Every audit that the files record.
    pub fn audits(&self) -> Vec<AuditSummary> {
        self.trust.audits(|unit| self.suits_devices(unit))
    }

    pub(crate) fn suits_devices(&self, unit: u64) -> bool {
        self.plan().is_ok_and(|plan| plan.suits_devices(unit))
    }

    /// Of all its files.
    pub(crate) fn bytes(&self) -> u64 {
        self.inputs.iter().map(|input| input.len).sum()
    }

    /// Each file, and how many of its bytes were read.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (&Path, u64)> {
        self.inputs.iter().map(|input| (&*input.path, input.len))
    }

    /// Voids every subtotal of the run with this id, here and in any file that is merged with
    /// what [`write`](Self::write) then writes.
    ///
    /// # Errors
    ///
    /// If there is no such run.
    pub fn drop_run(&mut self, id: &str) -> Result<(), Error> {
        let run = RunId::parse(id).filter(|run| self.trust.records().runs.contains_key(run));
        self.add([Record::Drop(run.ok_or_else(|| Error::UnknownRun { run: id.to_owned() })?)]);
        Ok(())
    }

    /// The count.
    ///
    /// # Errors
    ///
    /// [`Error::Disputed`] if runs disagree on a unit, else [`Error::Suspect`] if one must be
    /// counted again, else [`Error::Incomplete`] if one is missing, else [`Error::Unchecked`] if the
    /// CPU has recounted too few of the devices' units.
    pub fn solutions(&self) -> Result<u128, Error> {
        self.plan().and_then(|_| self.trust.total())
    }

    /// The shards to run again, since they have missing, suspect or disputed units, or lack recounts.
    /// It is `None` unless some run was of a shard. Of the K that runs were cut
    /// to, it takes the one that names the missing units most closely.
    pub fn missing_shards(&self) -> Option<MissingShards> {
        self.trust.missing_shards()
    }

    /// Those of `count` shards that still lack units.
    pub fn missing_shards_of(&self, count: u32) -> MissingShards {
        self.trust.missing_shards_of(count)
    }

    /// Writes everything to one file, which resumes like any other. It appears whole or not at all.
    /// The notice is a warning, if the file system cannot sync.
    ///
    /// # Errors
    ///
    /// As for [`check_output`](Self::check_output), or if the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Option<Notice>, Error> {
        let path = path.as_ref();
        let is_synced =
            Draft::new(&self.inputs, path)?.finish(&self.trust).map_err(Error::io(path))?;
        Ok((!is_synced).then(|| Notice::NoSync { path: path.to_owned() }))
    }

    /// Adds to each file that was read the errors that are now known in it, such as by an audit. No
    /// file then gives a wrong total by itself. It tells what it has done, and what it could not do.
    pub fn mark_errors(&self) -> Vec<Notice> {
        let shows_an_error = self.trust.shows_an_error();
        let files = self.inputs.iter().filter(|input| shows_an_error && input.path.is_file());
        files.filter_map(|input| mark_errors(&input.path, &self.trust)).collect()
    }

    /// Tells ahead of a long audit whether [`write`](Self::write) would be refused.
    ///
    /// # Errors
    ///
    /// If the file exists but was not read, is in use, or has changed since it was read, or if
    /// its folder takes no new file.
    pub fn check_output(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Draft::new(&self.inputs, path.as_ref()).map(drop)
    }

    /// The plan that the files name, if it has as many units as they say.
    pub(crate) fn plan(&self) -> Result<&Arc<Plan>, Error> {
        let Subject { board, plan, units } = self.subject();
        let make = || {
            Plan::new(board.clone(), *plan).ok().filter(|plan| plan.units() == *units).map(Arc::new)
        };
        let plan = self.plan.get_or_init(make).as_ref();
        plan.ok_or_else(|| FileProblem::DamagedHeader.at(&self.main_path()))
    }

    /// The file to name when all of them are at fault.
    fn main_path(&self) -> PathBuf {
        let longest = self.inputs.iter().max_by_key(|input| input.len);
        longest.map_or_else(PathBuf::new, |input| input.path.clone())
    }
}
