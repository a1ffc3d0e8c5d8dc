//! Where a count is saved, and whether what is there can be resumed.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::folder::files_in;
use super::reader::{Reader, of_this_shard};
use crate::board::Board;
use crate::checkpoint::Notice;
use crate::checkpoint::record::{Header, Records, RunId, Shard, Subject, board_text};
use crate::checkpoint::trust::Trust;
use crate::error::Error;
use crate::method::PlanId;

#[derive(Clone, Debug, Default)]
pub(crate) enum Destination {
    #[default]
    Nowhere,
    File(PathBuf),
    /// A new file in this folder, whose other files are heeded.
    Folder {
        folder: PathBuf,
        prefix: String,
    },
    /// A file in this folder, named after the board and the plan. A `held` one outlasts its count.
    Automatic {
        folder: PathBuf,
        prefix: String,
        held: bool,
    },
}

impl Destination {
    /// A folder if it is one, or ends in a slash. Otherwise a file.
    pub(crate) fn named(path: PathBuf) -> Self {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            Self::Folder { folder: path, prefix: String::new() }
        } else {
            Self::File(path)
        }
    }

    pub(crate) fn automatic(folder: PathBuf) -> Self {
        Self::Automatic { folder, prefix: String::new(), held: false }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        if let Self::Folder { folder, .. } = self { Some(folder) } else { None }
    }

    /// The checkpoints in its folder, if that is there yet.
    pub(crate) fn neighbours(&self) -> Result<Vec<PathBuf>, Error> {
        self.folder().filter(|folder| folder.is_dir()).map_or(Ok(Vec::new()), files_in)
    }

    /// The file to write. In a folder its name is random, so that no other machine chooses it, and names no host.
    pub(super) fn home(&self, Header { subject, shard }: &Header) -> Option<PathBuf> {
        let Self::Folder { folder, prefix } = self else {
            return self.path(&subject.board, subject.plan);
        };
        let part = (*shard != Shard::WHOLE)
            .then(|| format!("-shard-{}-of-{}", shard.index(), shard.count()));
        let (size, part) = (subject.board.size(), part.unwrap_or_default());
        Some(folder.join(format!("{prefix}n{size}{part}.{}.ckpt", RunId::new())))
    }

    /// The file to resume from.
    pub(crate) fn path(&self, board: &Board, plan: PlanId) -> Option<PathBuf> {
        match self {
            Self::Nowhere | Self::Folder { .. } => None,
            Self::File(path) => Some(path.clone()),
            Self::Automatic { folder, prefix, .. } => {
                let blocked = (!board.is_open())
                    .then(|| format!("-{:08x}", crc32fast::hash(board_text(board).as_bytes())));
                Some(folder.join(format!(
                    "{prefix}n{}{}-{}.ckpt",
                    board.size(),
                    blocked.unwrap_or_default(),
                    plan
                )))
            }
        }
    }

    /// What is counted in a named file or folder. Any trouble with a file shows when it is opened in earnest.
    pub(crate) fn saved_subject(&self) -> Option<Subject> {
        let subject = |path: &PathBuf| {
            let file = path.is_file().then(|| File::open(path))?.ok()?;
            Some(Reader::new(&file, path).header().ok()??.subject)
        };
        if let Self::File(path) = self {
            subject(path)
        } else {
            self.neighbours().ok()?.iter().find_map(subject)
        }
    }

    /// Of `plans`, the one whose automatic file has come furthest, if any has one. On a tie it is the first.
    pub(crate) fn furthest(&self, board: &Board, mut plans: Vec<PlanId>) -> Option<PlanId> {
        let share_done = |plan: PlanId| {
            let path = self.path(board, plan).filter(|path| path.is_file())?;
            let records = Reader::new(&File::open(&path).ok()?, &path).all(&mut drop).ok()??;
            Some(records.entries.len() as f64 / records.header.subject.units as f64)
        };
        plans.dedup();
        if plans.len() == 1 || !matches!(self, Self::Automatic { .. }) {
            return None;
        }
        let begun = plans.into_iter().rev().filter_map(|plan| Some((share_done(plan)?, plan)));
        begun.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, plan)| plan)
    }

    /// The length of the subject's file, if there is one.
    pub(crate) fn bytes(&self, subject: &Subject) -> u64 {
        let metadata =
            self.path(&subject.board, subject.plan).and_then(|path| path.metadata().ok());
        metadata.map_or(0, |metadata| metadata.len())
    }

    /// What a run would resume from. Nothing is locked or written.
    pub(super) fn peek(
        &self,
        header: &Header,
        tell: &mut dyn FnMut(Notice),
    ) -> Result<Records, Error> {
        let nothing = || Records::new(header.clone());
        let Some(path) =
            self.path(&header.subject.board, header.subject.plan).filter(|path| path.is_file())
        else {
            return Ok(nothing());
        };
        let saved = File::open(&path)
            .map_err(Error::io(&path))
            .and_then(|file| of_this_shard(Reader::new(&file, &path).all(tell)?, header, &path));
        match self {
            Self::Automatic { .. } => {
                Ok(saved.ok().filter(|saved| self.may_resume(saved)).unwrap_or_else(nothing))
            }
            _ => saved,
        }
    }

    /// A finished automatic file that nobody holds is from a run that died at the very end. It
    /// must not stand in for a count. One with a dispute must not keep a count from running.
    pub(super) fn may_resume(&self, saved: &Records) -> bool {
        let Self::Automatic { held, prefix, .. } = self else { return true };
        match Trust::of(saved.clone()).total() {
            Ok(_) => *held,
            // An audit's file has a prefix, and an audit is what settles a dispute. A count that
            // a check of its devices has stopped waits for one.
            Err(Error::Disputed { .. }) => {
                !prefix.is_empty() || saved.runs.values().any(|run| run.info.is_check())
            }
            Err(_) => true,
        }
    }
}
