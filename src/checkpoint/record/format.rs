//! The lines of a checkpoint, written and read. Version 1.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use super::Shard;
use crate::board::Board;
use crate::error::{Error, FileProblem, printable};
use crate::machine::random_seed;
use crate::method::{MAX_UNITS, Plan, PlanId};

pub(crate) const MAGIC: &str = "nqueens-checkpoint ";
const VERSION: u32 = 1;
/// Far above any real subtotal, and low enough that no sum of them overflows.
const SUBTOTAL_LIMIT: u128 = 1 << 100;

/// What is being counted. Subtotals of one job, and of no other, add up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Subject {
    pub(crate) board: Board,
    pub(crate) plan: PlanId,
    pub(crate) units: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) subject: Subject,
    pub(crate) shard: Shard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RunId(u64);

/// A unit's subtotal, as one run counted it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub(crate) unit: u64,
    pub(crate) subtotal: u128,
    pub(crate) run: RunId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    Run {
        run: RunId,
        details: String,
    },
    /// With how long the run had been going.
    Unit(Entry, Duration),
    /// The run was alive at this Unix time, and had been going so long.
    Seen(RunId, Duration, u64),
    Stop(RunId, Duration),
    /// All that this run has saved is void.
    Drop(RunId),
    /// An audit's recount differs from this entry.
    Void {
        entry: Entry,
        audit: RunId,
    },
    /// This run's device gave a wrong result that was no subtotal, as in a self-test.
    Fault(RunId),
    /// A damaged line read as this unit and subtotal.
    Doubt(u64, u128),
}

impl Subject {
    pub(crate) fn of(plan: &Plan) -> Self {
        Self { board: plan.board().clone(), plan: plan.id(), units: plan.units() }
    }

    /// Refuses the file at `path` if it is of another job.
    pub(crate) fn expect(&self, found: &Self, path: &Path) -> Result<(), Error> {
        let describe = |subject: &Self| {
            let board = if subject.board.is_open() { "" } else { " with blocked squares" };
            format!("n = {}{board} by plan {}", subject.board.size(), subject.plan)
        };
        let expected = match (describe(found), describe(self)) {
            _ if found == self => return Ok(()),
            (one, other) if one != other => other,
            _ if found.board != self.board => "the same with other squares blocked".to_owned(),
            _ => format!("the same in {} units", self.units),
        };
        Err(FileProblem::OtherJob { found: describe(found), expected }.at(path))
    }
}

/// `open`, or each row's open squares as a hexadecimal mask.
pub(crate) fn board_text(board: &Board) -> String {
    if board.is_open() {
        return "open".to_owned();
    }
    let rows = (0..board.size()).map(|row| format!("{:x}", board.open_in_row(row)));
    rows.collect::<Vec<String>>().join(",")
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, board, method) =
            (self.board.size(), board_text(&self.board), self.plan.method());
        write!(
            formatter,
            "n={size} board={board} method={method} plan={} units={}",
            self.plan, self.units
        )
    }
}

impl RunId {
    pub(crate) const LEAST: Self = Self(0);

    pub(crate) fn new() -> Self {
        Self(random_seed())
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:012x}", self.0)
    }
}

/// The value of `key=value` among the words of `text`.
pub(super) fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

/// Puts checksums on lines, and checks them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checksums(crc32fast::Hasher);

impl Checksums {
    /// A record's checksum also covers its job, so that no other job's record can pass.
    pub(crate) fn of(subject: &Subject) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(format!("{subject} ").as_bytes());
        Self(hasher)
    }

    pub(super) fn checksum(&self, text: &str) -> u32 {
        let mut hasher = self.0.clone();
        hasher.update(text.as_bytes());
        hasher.finalize()
    }

    pub(crate) fn line(&self, content: &impl fmt::Display) -> String {
        let text = content.to_string();
        format!("{text} {:08x}\n", self.checksum(&text))
    }

    /// The line without its checksum, if that is right.
    fn open<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (text, checksum) = line.rsplit_once(' ')?;
        (checksum.len() == 8 && u32::from_str_radix(checksum, 16) == Ok(self.checksum(text)))
            .then_some(text)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum BadHeader {
    Foreign,
    Damaged,
    NewerFormat(u32),
    UnknownPlan(String),
}

impl Header {
    pub(crate) fn line(&self) -> String {
        Checksums::default()
            .line(&format_args!("{MAGIC}{VERSION} {} shard={}", self.subject, self.shard))
    }

    pub(crate) fn parse(line: &str) -> Result<Self, BadHeader> {
        let after_magic = line.strip_prefix(MAGIC).ok_or(BadHeader::Foreign)?;
        match after_magic.split(' ').next().and_then(|version| version.parse().ok()) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => return Err(BadHeader::NewerFormat(version)),
            _ => return Err(BadHeader::Damaged),
        }
        let text = Checksums::default().open(line).ok_or(BadHeader::Damaged)?;
        let plan = field(text, "plan").ok_or(BadHeader::Damaged)?;
        let plan = plan.parse().map_err(|_| BadHeader::UnknownPlan(plan.to_owned()))?;
        Self::parse_fields(text, plan).ok_or(BadHeader::Damaged)
    }

    fn parse_fields(text: &str, plan: PlanId) -> Option<Self> {
        let open = Board::new(field(text, "n")?.parse().ok()?).ok()?;
        let board = match field(text, "board")? {
            "open" => open,
            rows => open.with_rows(
                &rows
                    .split(',')
                    .map(|row| u32::from_str_radix(row, 16).ok())
                    .collect::<Option<Vec<u32>>>()?,
            )?,
        };
        let units =
            field(text, "units")?.parse().ok().filter(|&units| units <= MAX_UNITS as u64)?;
        Some(Self {
            subject: Subject { board, plan, units },
            shard: field(text, "shard")?.parse().ok()?,
        })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {}", self.unit, self.subtotal, self.run)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run { run, details } => write!(formatter, "run {run} {details}"),
            Self::Unit(entry, elapsed) => write!(formatter, "unit {entry} {}", elapsed.as_millis()),
            Self::Stop(run, elapsed) => write!(formatter, "stop {run} {}", elapsed.as_millis()),
            Self::Seen(run, elapsed, time) => {
                write!(formatter, "seen {run} {} {time}", elapsed.as_millis())
            }
            Self::Drop(run) => write!(formatter, "drop {run}"),
            Self::Void { entry, audit } => write!(formatter, "void {entry} {audit}"),
            Self::Fault(run) => write!(formatter, "fault {run}"),
            Self::Doubt(unit, subtotal) => write!(formatter, "doubt {unit} {subtotal}"),
        }
    }
}

impl Record {
    /// `None` if the line is damaged.
    pub(crate) fn parse(line: &str, subject: &Subject, checksums: &Checksums) -> Option<Self> {
        let (kind, rest) = checksums.open(line)?.split_once(' ')?;
        let elapsed = |text: &str| text.parse().ok().map(Duration::from_millis);
        let entry_and_last = || {
            let mut words = rest.splitn(4, ' ');
            let entry = Entry {
                unit: words.next()?.parse().ok().filter(|&unit| unit < subject.units)?,
                subtotal: words
                    .next()?
                    .parse()
                    .ok()
                    .filter(|&subtotal| subtotal < SUBTOTAL_LIMIT)?,
                run: RunId::parse(words.next()?)?,
            };
            Some((entry, words.next()?))
        };
        let run_and_rest =
            || rest.split_once(' ').and_then(|(run, rest)| Some((RunId::parse(run)?, rest)));
        match kind {
            "unit" => {
                entry_and_last().and_then(|(entry, last)| Some(Self::Unit(entry, elapsed(last)?)))
            }
            "void" => entry_and_last()
                .and_then(|(entry, last)| Some(Self::Void { entry, audit: RunId::parse(last)? })),
            "run" => {
                run_and_rest().map(|(run, details)| Self::Run { run, details: printable(details) })
            }
            "stop" => run_and_rest().and_then(|(run, rest)| Some(Self::Stop(run, elapsed(rest)?))),
            "seen" => run_and_rest().and_then(|(run, rest)| {
                let (millis, time) = rest.split_once(' ')?;
                Some(Self::Seen(run, elapsed(millis)?, time.parse().ok()?))
            }),
            "drop" => RunId::parse(rest).map(Self::Drop),
            "fault" => RunId::parse(rest).map(Self::Fault),
            "doubt" => rest.split_once(' ').and_then(|(unit, subtotal)| {
                Some(Self::Doubt(
                    unit.parse().ok().filter(|&unit| unit < subject.units)?,
                    subtotal.parse().ok()?,
                ))
            }),
            _ => None,
        }
    }
}
