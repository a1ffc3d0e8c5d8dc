//! Whether a listing has every solution, and each once.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use anyhow::ensure;
use nqueens::{Board, Counter, MAX_SIZE, Placement, Reading};
use serde::Serialize;

use crate::terminal::human;

/// How many repeats, and how many missing solutions, are named.
const MOST_NAMED: usize = 10;
/// Up to here the total is counted, in about a second. No listing of a larger board fits the input.
const LARGEST_COUNTED: usize = 18;

/// Each row's column, from 0.
type Columns = [u8; MAX_SIZE];

pub struct Census {
    unique: bool,
    by_size: BTreeMap<usize, Listing>,
}

#[derive(Default)]
struct Listing {
    first_lines: HashMap<Columns, usize>,
    named_repeats: Vec<Repeat>,
    repeats: usize,
    invalid: usize,
    from_zero: bool,
}

#[derive(Serialize)]
struct Repeat {
    line: usize,
    first_line: usize,
}

#[derive(Serialize)]
pub struct Completeness {
    n: usize,
    pub complete: bool,
    unique: bool,
    /// The distinct solutions, or classes, that are there.
    found: String,
    expected: Option<String>,
    invalid: usize,
    repeats: usize,
    first_repeats: Vec<Repeat>,
    /// They count from 0 if the input does.
    first_missing: Vec<Vec<u32>>,
}

/// With `unique`, the least of the solution's eight images.
fn key(solution: &Placement, unique: bool) -> Columns {
    let last = solution.size().saturating_sub(1);
    let image = |symmetry: usize| {
        let (mut columns, flip) =
            (
                [0; MAX_SIZE],
                |line: usize, bit: usize| if symmetry & bit == 0 { line } else { last - line },
            );
        for (row, column) in solution.columns().enumerate() {
            let (row, column) = (flip(row, 1), flip(column as usize - 1, 2));
            let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
            columns[row] = column as u8;
        }
        columns
    };
    (1..if unique { 8 } else { 1 }).map(image).fold(image(0), Columns::min)
}

impl Census {
    /// A stated `size` gets a finding even if no placement has it.
    pub fn new(unique: bool, size: Option<usize>) -> Self {
        Self { unique, by_size: size.map(|size| (size, Listing::default())).into_iter().collect() }
    }

    pub fn add(&mut self, reading: &Reading, is_valid: bool) {
        let listing = self.by_size.entry(reading.placement.size()).or_default();
        listing.from_zero |= reading.counts_from_zero();
        if !is_valid || reading.placement.size() > MAX_SIZE {
            listing.invalid += 1;
            return;
        }
        match listing.first_lines.entry(key(&reading.placement, self.unique)) {
            Entry::Vacant(entry) => drop(entry.insert(reading.line)),
            Entry::Occupied(entry) => {
                let repeat = Repeat { line: reading.line, first_line: *entry.get() };
                listing.named_repeats.extend((listing.repeats < MOST_NAMED).then_some(repeat));
                listing.repeats += 1;
            }
        }
    }

    pub fn finish(self) -> anyhow::Result<Vec<Completeness>> {
        let largest = self.by_size.keys().last().copied().unwrap_or(0);
        ensure!(largest <= MAX_SIZE, "--complete goes up to n = {MAX_SIZE}, not {largest}");
        self.by_size.into_iter().map(|(size, listing)| listing.judge(size, self.unique)).collect()
    }
}

impl Listing {
    fn judge(self, n: usize, unique: bool) -> anyhow::Result<Completeness> {
        let (board, found) = (Board::new(n)?, self.first_lines.len());
        let solutions = if unique { nqueens::list_unique(&board)? } else { nqueens::list(&board) };
        let missing =
            solutions.filter(|solution| !self.first_lines.contains_key(&key(solution, false)));
        let written = |solution: Placement| {
            solution.columns().map(|column| column - u32::from(self.from_zero)).collect()
        };
        let first_missing: Vec<Vec<u32>> = missing.take(MOST_NAMED).map(written).collect();
        let expected = match first_missing.len() {
            few @ ..MOST_NAMED => Some((found + few) as u128),
            _ if n > LARGEST_COUNTED => None,
            _ if unique => Counter::new(n).run_symmetric()?.unique(nqueens::count(n)?),
            _ => Some(nqueens::count(n)?),
        };
        Ok(Completeness {
            n,
            complete: first_missing.is_empty() && self.repeats + self.invalid == 0,
            unique,
            found: found.to_string(),
            expected: expected.map(|expected| expected.to_string()),
            invalid: self.invalid,
            repeats: self.repeats,
            first_repeats: self.named_repeats,
            first_missing,
        })
    }
}

impl fmt::Display for Completeness {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, found, unique, .. } = self;
        for Repeat { line, first_line } in &self.first_repeats {
            let how = if *unique { "is in the class of" } else { "repeats" };
            writeln!(formatter, "duplicate: line {line} {how} line {first_line}")?;
        }
        for columns in &self.first_missing {
            writeln!(
                formatter,
                "missing: {}",
                Vec::from_iter(columns.iter().map(u32::to_string)).join(" ")
            )?;
        }
        let noun = if *unique { "unique solutions" } else { "solutions" };
        let expected = self.expected.as_deref().unwrap_or("the many");
        let repeats = if self.repeats > 0 {
            format!(", and {}", human::plural(self.repeats, "duplicate"))
        } else {
            String::new()
        };
        let invalid = if self.invalid > 0 {
            format!(", and {} invalid", self.invalid)
        } else {
            String::new()
        };
        let finding = if self.complete { "complete" } else { "not complete" };
        write!(formatter, "{finding}: {found} of {expected} {noun} for n = {n}{repeats}{invalid}")
    }
}
