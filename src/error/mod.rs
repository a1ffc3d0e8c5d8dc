//! Everything that can go wrong.

mod file;
mod text;

use std::io;
use std::path::{Path, PathBuf};

pub use self::file::FileProblem;
use self::text::name_some;
pub(crate) use self::text::{name_units, printable, shell_word, shown};
use crate::search::{SimdLevel, Unavailable};

pub(crate) const MOST_SHARDS: u32 = 1_000_000;

/// Why a count could not be made. Each message names the cause and the remedy.
///
/// ```
/// assert!(matches!(nqueens::count(33), Err(nqueens::Error::BoardTooLarge { .. })));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than this operation takes.
    #[error("n = {size} is too large; use 0 to {limit}")]
    #[non_exhaustive]
    BoardTooLarge {
        /// The size asked for.
        size: usize,
        /// The largest size taken.
        limit: usize,
    },
    /// The text is not a square.
    #[error("'{text}' is no square; give row and column as 5,2, or chess notation as b4")]
    #[non_exhaustive]
    BadSquare {
        /// What was given.
        text: String,
    },
    /// The square is off the board.
    #[error("{square} is off the {size} × {size} board, whose rows and columns count from 1")]
    #[non_exhaustive]
    OffBoard {
        /// The square, as it was given.
        square: String,
        /// The board's size.
        size: usize,
    },
    /// Unique solutions were asked of a board that lacks some of the eight symmetries.
    #[error(
        "these fixed queens or blocked squares break the board's symmetry, so its solutions have no classes; ask for all of them"
    )]
    NoSymmetry,
    /// The input could not be read at all.
    #[error("{0}")]
    Read(#[source] io::Error),
    /// The input is not a placement or a board.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// From 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The board is too large to write or draw that way.
    #[error("{what} goes up to n = {limit}, not {size}; use another format")]
    #[non_exhaustive]
    TooLargeToWrite {
        /// The kind of output.
        what: &'static str,
        /// The board's size.
        size: usize,
        /// The largest size that it takes.
        limit: usize,
    },
    /// The pictures are too much for one SVG.
    #[error("an SVG may have at most {limit} squares; draw fewer or smaller boards")]
    #[non_exhaustive]
    SheetTooLarge {
        /// The most squares.
        limit: usize,
    },
    /// The notation lists one column for each row.
    #[error("this notation needs one queen on each row; use pairs or a grid")]
    NotOneQueenARow,
    /// This CPU lacks the vector level.
    #[error("this CPU lacks {lack}; the best level it has is {best}", lack = .0.lack(), best = SimdLevel::best())]
    SimdUnavailable(SimdLevel),
    /// The number of threads is 0, or above [`MAX_THREADS`](crate::MAX_THREADS).
    #[error("cannot run on {threads} threads; use 1 to {limit}")]
    #[non_exhaustive]
    ThreadCount {
        /// The number asked for.
        threads: usize,
        /// The most that are taken.
        limit: usize,
    },
    /// A variable of the environment gives no such number of threads.
    #[error(
        "{name} is '{}', but the number of threads must be from 1 to {limit}",
        printable(value)
    )]
    #[non_exhaustive]
    ThreadVariable {
        /// The variable.
        name: &'static str,
        /// What it holds.
        value: String,
        /// The most threads that are taken.
        limit: usize,
    },
    /// The system refused to start the threads.
    #[error("cannot start the threads ({0}); use fewer")]
    ThreadStart(String),
    /// The split has more rows than the board.
    #[error("cannot split on {split} rows, as the board has {size}; use 0 to {size}")]
    #[non_exhaustive]
    SplitTooDeep {
        /// The rows asked for.
        split: usize,
        /// The rows of the board.
        size: usize,
    },
    /// The split would give too many subtrees.
    #[error("splitting on {split} rows passes the limit of {limit} subtrees; split on fewer")]
    #[non_exhaustive]
    SplitTooFine {
        /// The rows asked for.
        split: usize,
        /// The most subtrees that any of those rows may have.
        limit: usize,
    },
    /// A split was asked of a method that has none.
    #[error("only the method rows splits on rows; drop the split or the method")]
    SplitNeedsRows,
    /// The [`CancelToken`](crate::CancelToken) was cancelled.
    #[error("the count was cancelled")]
    Cancelled,
    /// A benchmark's count is not the known one, or not that of its first run.
    #[error("n = {size} gave {found}, not {expected}; this machine or this build is faulty")]
    #[non_exhaustive]
    WrongCount {
        /// The board's size.
        size: usize,
        /// The count.
        found: u128,
        /// What it should be.
        expected: u128,
    },
    /// The time limit came first.
    #[error("the time limit came before the count was done")]
    #[non_exhaustive]
    TimeLimit {
        /// The units that this run finished.
        new_units: u64,
    },
    /// This release has no such plan.
    #[error(
        "there is no plan '{plan}'; use {}, or rows-1-splitD with D rows", known.join(", ")
    )]
    #[non_exhaustive]
    UnknownPlan {
        /// The id asked for.
        plan: String,
        /// The ids of the checkerboard's plans, the newest first.
        known: Vec<String>,
    },
    /// The plan has another method or split than was asked for.
    #[error("plan {plan} has another method or split; give the plan alone")]
    #[non_exhaustive]
    PlanConflict {
        /// The id asked for.
        plan: String,
    },
    /// There is no such shard.
    #[error("a shard is I/K, with 1 ≤ I ≤ K ≤ {MOST_SHARDS}")]
    BadShard,
    /// A shard was to be saved to an automatic checkpoint, which would not outlast it.
    #[error("a shard cannot use an automatic checkpoint; name a file")]
    ShardNeedsFile,
    /// A checkpoint cannot be used.
    #[error("{}: {problem}", shown(path))]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        #[source]
        problem: FileProblem,
    },
    /// No file has got as far as its header.
    #[error("nothing is saved in these files yet, so every shard is missing")]
    NothingSaved,
    /// The checkpoints lack some units.
    #[error("{missing} of {units} units are missing")]
    #[non_exhaustive]
    Incomplete {
        /// The units that have no subtotal.
        missing: u64,
        /// The units of the whole count.
        units: u64,
    },
    /// Runs have saved different subtotals for the same units, and only an audit can settle that.
    #[error("runs disagree on {}; an audit recounts and corrects that", name_units(units))]
    #[non_exhaustive]
    Disputed {
        /// The units, in ascending order.
        units: Vec<u64>,
    },
    /// Some units rest on a run that was caught in an error, or on one run from which another has differed.
    #[error("{}; count them again", suspicion(*units, runs))]
    #[non_exhaustive]
    Suspect {
        /// The ids of the runs among those that were caught, or whose device was.
        runs: Vec<String>,
        /// How many units must be counted again.
        units: u64,
    },
    /// No published value checks the total, and the CPU has recounted too few of the devices' units.
    #[error(
        "every unit is counted, but the CPU must still recount {missing} of those that devices gave"
    )]
    #[non_exhaustive]
    Unchecked {
        /// The recounts that are lacking.
        missing: u64,
    },
    /// The plan has no such unit.
    #[error("there is no unit {unit}; this plan has {units}, numbered from 0")]
    #[non_exhaustive]
    NoSuchUnit {
        /// The number asked for.
        unit: u64,
        /// The plan's units.
        units: u64,
    },
    /// No run in the files has this id.
    #[error("there is no run '{run}' in these files; the status of their runs lists the ids")]
    #[non_exhaustive]
    UnknownRun {
        /// The id asked for.
        run: String,
    },
    /// Even the smallest pieces do not fit in memory.
    #[error(
        "this needs {} MB of memory on {threads} thread(s), but has {} MB ({limit}); allow more memory{}",
        needed.div_ceil(1_000_000),
        available / 1_000_000,
        if *threads > 1 { ", or use fewer threads" } else { "" }
    )]
    #[non_exhaustive]
    NotEnoughMemory {
        /// The fewest bytes that would do.
        needed: u64,
        /// The bytes that may be used.
        available: u64,
        /// Who sets that limit, in words.
        limit: &'static str,
        /// The fewest threads that were allowed.
        threads: usize,
    },
    /// A unit that was to be audited has no subtotal.
    #[error("unit {unit} is not in these files; name one that is")]
    #[non_exhaustive]
    UnitNotSaved {
        /// The unit.
        unit: u64,
    },
    /// OpenCL, or the device that was asked for, is not there.
    #[error("{cause}")]
    #[non_exhaustive]
    NoDevice {
        /// What is missing, and what to do.
        cause: String,
    },
    /// A device was asked to count by the method `rows`.
    #[error(
        "a device counts only by the method checkerboard, and this count is by rows; drop the device, or begin a count by checkerboard"
    )]
    DeviceNeedsCheckerboard,
    /// A device cannot count, or can count no more. The units that it vouched for are saved.
    #[error("{device} {cause}")]
    #[non_exhaustive]
    Device {
        /// Its number and name.
        device: String,
        /// What has happened, and what to do.
        cause: String,
    },
    /// A device gave a wrong subtotal in its self-test. All its runs are now suspect.
    #[error(
        "{device} failed its self-test, so it or its driver is faulty; update the driver, undo any overclocking, or leave the device out"
    )]
    #[non_exhaustive]
    SelfTest {
        /// Its number and name.
        device: String,
    },
    /// A device gave a result that its kernels cannot write. All its runs are now suspect.
    #[error(
        "{device} gave noise, so it or its driver is faulty; update the driver, undo any overclocking, or leave the device out"
    )]
    #[non_exhaustive]
    DeviceNoise {
        /// Its number and name.
        device: String,
    },
    /// A device gave a wrong result in a benchmark.
    #[error(
        "{device} gave a wrong count, so it or its driver is faulty; update the driver, or undo any overclocking"
    )]
    #[non_exhaustive]
    DeviceWrong {
        /// Its number and name.
        device: String,
    },
    /// Every chosen device was caught in an error earlier, and too much is left for the CPU to take over.
    #[error(
        "{device} was caught in an error in this count, so none of its work is trusted; go on with another card or on the CPU, or once it is mended begin a new checkpoint"
    )]
    #[non_exhaustive]
    DeviceCaught {
        /// Its number and name.
        device: String,
    },
    /// The CPU counted one of a device's units again, and differs.
    #[error("{device} and the CPU disagree on unit {unit}, so one of them is faulty")]
    #[non_exhaustive]
    DeviceDiffers {
        /// Its number and name.
        device: String,
        /// The unit.
        unit: u64,
        /// The id of the device's run.
        run: String,
        /// The file that holds both subtotals, for an audit to settle. If it is a folder, the same
        /// count settles them.
        checkpoint: Option<PathBuf>,
    },
}

impl From<Unavailable> for Error {
    fn from(Unavailable(level): Unavailable) -> Self {
        Self::SimdUnavailable(level)
    }
}

impl FileProblem {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error::Checkpoint { path: path.to_owned(), problem: self }
    }
}

impl Error {
    /// What to do next, if that is too long for the message.
    pub fn advice(&self) -> Option<String> {
        let Self::DeviceDiffers { unit, run, checkpoint, .. } = self else { return None };
        Some(match checkpoint.as_deref().map(|path| (path.is_dir(), shell_word(path))) {
            Some((true, _)) => "run the same command again: the plain search then decides, and a faulty device is left out".to_owned(),
            Some((false, file)) => format!(
                "to let the plain search decide, run: nqueens audit {file} --unit {unit} -o {file}\n\
                 then count on without the faulty part; if it is the device, the units of {run} and its other runs are counted again"
            ),
            None => "nothing is saved; count again without that device, or with a checkpoint so that an audit can decide".to_owned(),
        })
    }

    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| FileProblem::Io(error).at(path)
    }

    /// Whether a device has just given a wrong result, as opposed to none.
    pub(crate) fn is_wrong_result(&self) -> bool {
        matches!(self, Self::SelfTest { .. } | Self::DeviceNoise { .. })
    }

    pub(crate) fn check_size(size: usize, limit: usize) -> Result<(), Self> {
        if size <= limit { Ok(()) } else { Err(Self::BoardTooLarge { size, limit }) }
    }
}

fn suspicion(units: u64, runs: &[String]) -> String {
    match runs {
        [] => format!("{units} units rest on one run, from which another has differed"),
        _ => format!(
            "{units} units are suspect, as these runs or their devices were caught in an error: {}",
            name_some(runs)
        ),
    }
}
