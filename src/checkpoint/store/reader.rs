//! Reading a checkpoint file, damage and all.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use infer::archive::{is_bz2, is_gz, is_xz, is_zip, is_zst};

use crate::checkpoint::Notice;
use crate::checkpoint::record::{
    BadHeader, Checksums, Header, MAGIC, Record, Records, RunId, Shard, salvage,
};
use crate::error::{Error, FileProblem};

/// A longer line is damage. The longest real one has about 400 bytes.
pub(super) const LONGEST_LINE: u64 = 4096;
/// About 4 times a whole count of the board with the most units.
const LARGEST_FILE: u64 = 2_000_000_000;

pub(crate) struct Reader<R> {
    path: PathBuf,
    input: BufReader<io::Take<R>>,
    line: Vec<u8>,
    line_number: u64,
    /// That of the last header.
    shard: Shard,
    /// Whether the last line that was read had its line end.
    pub(super) at_line_start: bool,
    /// The run that began last in the file.
    pub(crate) last_run: Option<RunId>,
}

impl<R: Read> Reader<R> {
    pub(crate) fn new(file: R, path: &Path) -> Self {
        let input = BufReader::with_capacity(1 << 16, file.take(LARGEST_FILE));
        Self {
            path: path.to_owned(),
            input,
            line: Vec::new(),
            line_number: 0,
            shard: Shard::WHOLE,
            at_line_start: true,
            last_run: None,
        }
    }

    pub(crate) fn bytes_read(&self) -> u64 {
        LARGEST_FILE - self.input.get_ref().limit()
    }

    /// All that the file holds, if it has a header.
    pub(super) fn all(&mut self, tell: &mut dyn FnMut(Notice)) -> Result<Option<Records>, Error> {
        let Some(mut records) = self.header()?.map(Records::new) else { return Ok(None) };
        self.add_to(&mut records)?.map(tell);
        Ok(Some(records))
    }

    /// The next line, or a bounded part of it.
    fn next_line(&mut self) -> Result<Option<Cow<'_, str>>, Error> {
        self.line.clear();
        let read = (&mut self.input).take(LONGEST_LINE).read_until(b'\n', &mut self.line);
        if read.map_err(Error::io(&self.path))? == 0 {
            return if self.bytes_read() < LARGEST_FILE {
                Ok(None)
            } else {
                Err(FileProblem::TooLarge(LARGEST_FILE).at(&self.path))
            };
        }
        self.line_number += u64::from(self.at_line_start);
        self.at_line_start = self.line.ends_with(b"\n");
        Ok(Some(String::from_utf8_lossy(&self.line)))
    }

    /// `None` if the file is empty or ends within its header, as a crash can leave it.
    pub(crate) fn header(&mut self) -> Result<Option<Header>, Error> {
        let mut parsed = Err(BadHeader::Foreign);
        // Blank lines before it are harmless, but endless ones must not keep us waiting.
        while self.line_number < LONGEST_LINE && self.at_line_start {
            let is_first = self.line_number == 0;
            match self.next_line()?.as_deref().map(|line| line.trim_matches(is_padding)) {
                None if is_first => return Ok(None),
                Some("") => {}
                line => {
                    let line = line.unwrap_or_default();
                    parsed = match split_at_header(line) {
                        (torn, Some(header)) if begins_as_header(torn.as_bytes()) => Ok(header),
                        _ => Header::parse(line),
                    };
                    break;
                }
            }
        }
        let is_plain = self.line.iter().all(|&byte| (b' '..=b'~').contains(&byte));
        let is_cut_short = self.line_number == 1
            && (1..LONGEST_LINE as usize).contains(&self.line.len())
            && begins_as_header(&self.line)
            && is_plain;
        let problem = match parsed {
            Ok(header) => {
                self.shard = header.shard;
                return Ok(Some(header));
            }
            Err(BadHeader::Foreign | BadHeader::Damaged) if is_cut_short => return Ok(None),
            Err(BadHeader::Foreign)
                if Encoding::for_bom(&self.line).is_some_and(|it| it.0 != UTF_8) =>
            {
                FileProblem::Utf16
            }
            Err(BadHeader::Foreign)
                if [is_xz, is_gz, is_zst, is_bz2, is_zip].iter().any(|is| is(&self.line)) =>
            {
                FileProblem::Compressed
            }
            Err(BadHeader::Foreign) => FileProblem::NotACheckpoint,
            Err(BadHeader::Damaged) => FileProblem::DamagedHeader,
            Err(BadHeader::NewerFormat(version)) => FileProblem::NewerFormat(version),
            Err(BadHeader::UnknownPlan(plan)) => FileProblem::UnknownPlan(plan),
        };
        Err(problem.at(&self.path))
    }

    /// Adds the records that follow the header, and tells of any damaged ones.
    pub(crate) fn add_to(&mut self, all: &mut Records) -> Result<Option<Notice>, Error> {
        let subject = all.header.subject.clone();
        let checksums = Checksums::of(&subject);
        let (mut records, mut first_line, mut last_line) = (0, None, 0);
        let mut last_damaged = Vec::new();
        while let Some(line) = self.next_line()? {
            let line = line.trim_matches(is_padding);
            if let Some(record) = Record::parse(line, &subject, &checksums) {
                if let Record::Run { run, .. } = record {
                    self.last_run = Some(run);
                }
                // The length of a pipe is not known ahead, so only here can it prove too long.
                all.entries.try_reserve(1).map_err(|it| Error::io(&self.path)(it.into()))?;
                all.add(record);
                continue;
            }
            let (torn, header) = split_at_header(line);
            let (record, is_blank) = (Record::parse(torn, &subject, &checksums), torn.is_empty());
            if let Some(record) = record {
                all.add(record);
            } else if !is_blank {
                // A byte that became a line end has cut one line in two.
                let is_second_half = last_line + 1 == self.line_number;
                let joined = is_second_half.then(|| {
                    [last_damaged.strip_suffix(b"\n").unwrap_or_default(), b"?", &self.line]
                        .concat()
                });
                for line in joined.iter().chain([&self.line]) {
                    salvage(line, (&subject, &checksums), self.shard.units(subject.units))
                        .into_iter()
                        .for_each(|it| all.add(it));
                }
                last_damaged.clone_from(&self.line);
                records +=
                    u64::from(std::mem::replace(&mut last_line, self.line_number) != last_line);
                first_line.get_or_insert(last_line);
            }
            if let Some(header) = header {
                all.join(&header, &self.path)?;
                self.shard = header.shard;
            }
        }
        Ok(first_line.map(|first_line| Notice::Damaged {
            path: self.path.clone(),
            records,
            first_line,
        }))
    }
}

/// The saved records, if they are for this very header.
pub(super) fn of_this_shard(
    saved: Option<Records>,
    header: &Header,
    path: &Path,
) -> Result<Records, Error> {
    let Some(saved) = saved else { return Ok(Records::new(header.clone())) };
    header.subject.expect(&saved.header.subject, path)?;
    if saved.header.shard != header.shard {
        let (found, expected) = (saved.header.shard.describe(), header.shard.describe());
        return Err(FileProblem::OtherShard { found, expected }.at(path));
    }
    Ok(saved)
}

fn begins_as_header(line: &[u8]) -> bool {
    line.iter().zip(MAGIC.as_bytes()).all(|(found, expected)| found == expected)
}

/// Files may be joined end to end. If one was torn, the next one's header ends its last line.
fn split_at_header(line: &str) -> (&str, Option<Header>) {
    let header = line.rfind(MAGIC).and_then(|at| Some((at, Header::parse(&line[at..]).ok()?)));
    header.map_or((line, None), |(at, header)| {
        (line[..at].trim_end_matches(is_padding), Some(header))
    })
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}
