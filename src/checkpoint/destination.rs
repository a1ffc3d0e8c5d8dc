//! Where a count is saved, and whether what is there can be resumed.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::format::{Header, Job, board_text};
use super::ledger::expect_job;
use super::reader::Reader;
use super::{Ledger, Notice};
use crate::board::Board;
use crate::error::{Error, FileProblem};
use crate::method::PlanId;

#[derive(Clone, Debug)]
pub(crate) enum Destination {
    Nowhere,
    File(PathBuf),
    /// A file in this folder, named after the job. A `held` one outlasts its count.
    Automatic {
        folder: PathBuf,
        prefix: String,
        held: bool,
    },
}

impl Destination {
    pub(super) fn path(&self, board: &Board, plan: PlanId) -> Option<PathBuf> {
        match self {
            Self::Nowhere => None,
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

    /// The job in a named file. Any trouble with the file shows when it is opened in earnest.
    pub(crate) fn saved_job(&self) -> Option<Job> {
        let Self::File(path) = self else { return None };
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        Some(Reader::new(&file, path).header().ok()??.job)
    }

    /// Of `plans`, the one whose automatic file has come furthest, if any has one. On a tie it is the first.
    pub(crate) fn furthest(&self, board: &Board, mut plans: Vec<PlanId>) -> Option<PlanId> {
        let share_done = |plan: PlanId| {
            let path = self.path(board, plan).filter(|path| path.is_file())?;
            let (done, total) =
                Reader::new(&File::open(&path).ok()?, &path).ledger(&mut drop).ok()??.progress();
            Some(done as f64 / total as f64)
        };
        plans.dedup();
        if plans.len() == 1 || !matches!(self, Self::Automatic { .. }) {
            return None;
        }
        let begun = plans.into_iter().rev().filter_map(|plan| Some((share_done(plan)?, plan)));
        begun.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, plan)| plan)
    }

    /// What a run would resume from. Nothing is locked or written.
    pub(crate) fn peek(
        &self,
        header: &Header,
        tell: &mut dyn FnMut(Notice),
    ) -> Result<Ledger, Error> {
        let nothing = || Ledger::new(header.clone());
        let Some(path) =
            self.path(&header.job.board, header.job.plan).filter(|path| path.is_file())
        else {
            return Ok(nothing());
        };
        let saved = File::open(&path)
            .map_err(Error::io(&path))
            .and_then(|file| resumable(Reader::new(&file, &path).ledger(tell)?, header, &path));
        match self {
            Self::Automatic { .. } => {
                Ok(saved.ok().filter(|saved| self.may_answer_from(saved)).unwrap_or_else(nothing))
            }
            _ => saved,
        }
    }

    /// A finished automatic file that nobody holds is from a run that died at the very end. It
    /// must not stand in for a count.
    pub(super) fn may_answer_from(&self, saved: &Ledger) -> bool {
        !matches!(self, Self::Automatic { held: false, .. })
            || saved.missing(saved.own_units()).next().is_some()
    }
}

/// The saved records, if they are for this very header and agree with each other.
pub(super) fn resumable(
    saved: Option<Ledger>,
    header: &Header,
    path: &Path,
) -> Result<Ledger, Error> {
    let saved = of_this_shard(saved, header, path)?;
    saved.expect_agreement()?;
    Ok(saved)
}

pub(super) fn of_this_shard(
    saved: Option<Ledger>,
    header: &Header,
    path: &Path,
) -> Result<Ledger, Error> {
    let Some(saved) = saved else { return Ok(Ledger::new(header.clone())) };
    expect_job(&saved.header.job, &header.job, path)?;
    if saved.header.shard != header.shard {
        return Err(FileProblem::OtherShard {
            found: saved.header.shard.describe(),
            expected: header.shard.describe(),
        }
        .at(path));
    }
    Ok(saved)
}
