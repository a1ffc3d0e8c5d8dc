//! The page to publish with a result.

mod commands;
mod markdown;
mod publish;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::board::{Board, Verdict};
use crate::checkpoint::{AuditSummary, Checkpoints, Independence, RunStatus, Status};
use crate::engine::Symmetric;
use crate::error::{Error, FileProblem};
use crate::explore::{Estimate, Estimator};
use crate::job::Counter;

const ESTIMATE_SAMPLES: u64 = 1_000_000;
const ESTIMATE_SEED: u64 = 1;
/// An estimate refutes a count that is off by this many standard errors, and by this share besides.
/// Chance gives the first less than once in 10¹⁴ if errors are normal, and the second allows for their not being so.
const REFUTING_ERRORS: f64 = 8.0;
const REFUTING_SHARE: f64 = 0.01;

/// What some [`Checkpoints`] prove, and no more. It displays as Markdown.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("q8.ckpt");
/// nqueens::Counter::new(8).checkpoint(&path).run()?;
/// let report = nqueens::Report::of(&nqueens::Checkpoints::read([&path])?)?.without_hosts();
/// assert!(report.solutions == Some(92) && report.passes());
/// assert!(report.to_string().starts_with("# Q(8) = 92"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The count, unless it is unfinished, disputed or suspect.
    pub solutions: Option<u128>,
    /// Why there is none, in words.
    pub obstacle: Option<String>,
    /// How the count compares with the published one.
    pub verdict: Option<Verdict>,
    /// The board, the plan, and how many units were counted twice.
    pub status: Status,
    /// The files, as far as they were read.
    pub files: Vec<FileDigest>,
    /// Every run, of the count and of its audits.
    pub runs: Vec<RunStatus>,
    /// Every audit.
    pub audits: Vec<AuditSummary>,
    /// For the check modulo 8, if the board is symmetric and there is a count.
    pub symmetric: Option<Symmetric>,
    /// A Monte Carlo estimate, if there is a count.
    pub estimate: Option<Estimate>,
    /// The units that two counts agree on, without audits and checks.
    pub second_count: Independence,
    /// The units of devices that the CPU counted again while they worked.
    pub device_checks: Independence,
    board: Board,
    /// For each file, whether a copy packed by xz lies beside it.
    is_packed: Vec<bool>,
    names_hosts: bool,
}

/// A file of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileDigest {
    /// As it was given.
    pub path: PathBuf,
    /// Its length.
    pub bytes: u64,
    /// In hexadecimal.
    pub sha256: String,
}

impl Report {
    /// Hashes the files and runs the checks. That modulo 8 takes a core seconds up to n = 26, and
    /// about half an hour at n = 30.
    ///
    /// # Errors
    ///
    /// If a file can no longer be read.
    pub fn of(checkpoints: &Checkpoints) -> Result<Self, Error> {
        Self::checked_by(checkpoints, Counter::new(0))
    }

    /// As [`of`](Self::of), and the check modulo 8 has the threads, the progress callback and the
    /// cancel token of this `counter`.
    ///
    /// # Errors
    ///
    /// As for [`of`](Self::of), or if it is cancelled.
    pub fn checked_by(checkpoints: &Checkpoints, counter: Counter<'_>) -> Result<Self, Error> {
        let (status, board) = (checkpoints.status(), checkpoints.subject().board.clone());
        let (trust, suits_devices) = (checkpoints.trust(), |unit| checkpoints.suits_devices(unit));
        let (solutions, obstacle) = match checkpoints.solutions() {
            Ok(solutions) => (Some(solutions), None),
            Err(error @ Error::Checkpoint { .. }) => return Err(error),
            Err(obstacle) => (None, Some(obstacle.to_string())),
        };
        let has_turns = solutions.is_some() && board.is_symmetric();
        let symmetric = || counter.on_board(&board).run_symmetric();
        let estimate =
            || Estimator::for_board(&board).samples(ESTIMATE_SAMPLES).seed(ESTIMATE_SEED).run();
        Ok(Self {
            solutions,
            obstacle,
            verdict: solutions.map(|solutions| Verdict::of(solutions, status.published)),
            status,
            files: checkpoints.inputs().map(FileDigest::of).collect::<Result<_, Error>>()?,
            runs: checkpoints.runs(),
            audits: checkpoints.audits(),
            estimate: solutions.is_some().then(estimate).transpose()?,
            symmetric: has_turns.then(symmetric).transpose()?,
            board,
            second_count: trust.independence(|_, run| run.is_count(), suits_devices),
            device_checks: trust.independence(|_, run| run.is_check(), suits_devices),
            is_packed: checkpoints.inputs().map(|(path, _)| packed(path).is_file()).collect(),
            names_hosts: true,
        })
    }

    /// Of all runs, audits and dropped ones too.
    pub fn core_hours(&self) -> f64 {
        self.runs.iter().map(|run| run.core_hours).sum()
    }

    /// Of all runs on devices. They are not among the [core-hours](Self::core_hours).
    pub fn device_hours(&self) -> f64 {
        self.runs.iter().map(|run| run.device_hours).sum()
    }

    /// Whether Q + H + 2T is a multiple of 8, if that was checked.
    pub fn passes_mod_8(&self) -> Option<bool> {
        Some(self.symmetric?.unique(self.solutions?).is_some())
    }

    /// How far the count is above the estimate: as a share of that, and in its standard errors.
    pub fn distance_from_estimate(&self) -> Option<(f64, f64)> {
        let (estimate, solutions) = (self.estimate.as_ref()?, self.solutions? as f64);
        let (centre, high) = (10f64.powf(estimate.log10?), 10f64.powf(estimate.log10_high?));
        let above = solutions - centre;
        Some((above / centre, 1.96 * above / (high - centre)))
            .filter(|(_, errors)| errors.is_finite())
    }

    /// Whether there is a count, and the published one, the check modulo 8 and the estimate all allow it.
    pub fn passes(&self) -> bool {
        self.verdict.is_some_and(|verdict| !verdict.is_mismatch())
            && self.passes_mod_8() != Some(false)
            && !self.is_refuted_by_estimate()
    }

    fn is_refuted_by_estimate(&self) -> bool {
        let Some((estimate, solutions)) = self.estimate.as_ref().zip(self.solutions) else {
            return false;
        };
        let Some((centre, high)) = estimate.log10.zip(estimate.log10_high) else { return false };
        let margin = REFUTING_ERRORS * (high - centre) / 1.96 + (1.0 + REFUTING_SHARE).log10();
        // Every hit was a solution, however few there were.
        solutions == 0 || estimate.reliable && ((solutions as f64).log10() - centre).abs() > margin
    }
}

fn packed(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".xz");
    name.into()
}

impl FileDigest {
    fn of((path, bytes): (&Path, u64)) -> Result<Self, Error> {
        // A pipe cannot be read again, and a stranger could not have it.
        if !path.is_file() {
            return Err(FileProblem::NotAFile.at(path));
        }
        let mut file = BufReader::with_capacity(
            1 << 16,
            File::open(path).map_err(Error::io(path))?.take(bytes),
        );
        let mut hasher = Sha256::new();
        while let chunk @ [_, ..] = file.fill_buf().map_err(Error::io(path))? {
            hasher.update(chunk);
            let len = chunk.len();
            file.consume(len);
        }
        if file.get_ref().limit() > 0 {
            return Err(FileProblem::InUse.at(path));
        }
        let sha256 = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { path: path.to_owned(), bytes, sha256 })
    }
}
