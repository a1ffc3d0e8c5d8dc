//! A folder of checkpoints, the errors that were put in it, and a user who does as advised.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use nqueens::{Checkpoints, Counter, Error};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use tempfile::TempDir;

use crate::common::forge;

pub const TRUTH: u128 = 92;
pub const UNITS: u64 = 7;
/// It is above every true subtotal, and so are all later errors.
pub const FIRST_ERROR: u128 = 256;
pub const DAMAGED_LINE: &str = "?";

/// What was added to a subtotal.
pub struct Slip {
    pub error: u128,
    /// `None` if a count and an audit both made it. No rule can tell that from a proof.
    pub run: Option<String>,
}

pub struct Model {
    folder: TempDir,
    pub random: Pcg64,
    pub files: Vec<PathBuf>,
    pub slips: Vec<Slip>,
    /// The runs that the files have shown to differ from another, by an error of their own.
    pub seen: BTreeSet<String>,
    pub dropped: BTreeSet<String>,
    /// The sum of the errors that any line has differed from, even a dropped run's.
    pub contradicted: u128,
    /// The runs that were made to claim a card, each with that card.
    pub cards: BTreeMap<String, u32>,
    pub story: Vec<String>,
}

pub fn counter() -> Counter<'static> {
    Counter::new(8).plan("checkerboard-2").threads(1)
}

/// Replaces a line, which is counted from the header as 0.
pub fn damage(file: &Path, lost: usize) {
    let text = fs::read_to_string(file).unwrap();
    let lines =
        text.lines().enumerate().map(|(at, line)| if at == lost { DAMAGED_LINE } else { line });
    fs::write(file, lines.map(|line| format!("{line}\n")).collect::<String>()).unwrap();
}

/// Changes one byte of a line, and gives the line as it was.
pub fn change_a_byte(file: &Path, line: usize, change: impl FnOnce(&mut [u8])) -> String {
    let mut lines =
        Vec::from_iter(fs::read(file).unwrap().split(|&byte| byte == b'\n').map(<[u8]>::to_vec));
    let before = String::from_utf8(lines[line].clone()).unwrap();
    change(&mut lines[line]);
    fs::write(file, lines.join(&b'\n')).unwrap();
    before
}

impl Model {
    pub fn new(seed: u64) -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            random: Pcg64::seed_from_u64(seed),
            files: Vec::new(),
            slips: Vec::new(),
            seen: BTreeSet::new(),
            dropped: BTreeSet::new(),
            contradicted: 0,
            cards: BTreeMap::new(),
            story: vec![format!("seed {seed}")],
        }
    }

    pub fn read(&self) -> Checkpoints {
        Checkpoints::read(&self.files).unwrap()
    }

    pub fn new_file(&mut self) -> PathBuf {
        self.story.push("in a new file".into());
        self.folder.path().join(self.story.len().to_string())
    }

    /// An error that no other subtotal has. It is 0 once they would near the limit on subtotals.
    pub fn new_error(&mut self, run: Option<&str>) -> u128 {
        if self.slips.len() == 80 {
            return 0;
        }
        let error = FIRST_ERROR << self.slips.len();
        self.slips.push(Slip { error, run: run.map(str::to_owned) });
        error
    }

    /// Has an audit confirm a unit of this count, and then puts one error in both. Returns the audit's file.
    pub fn share_an_error(&mut self, count: &Path, unit: u64) -> PathBuf {
        let (audit, error) = (self.new_file(), self.new_error(None));
        let mut alone = Checkpoints::read([count]).unwrap();
        alone.audit().threads(1).unit(unit).checkpoint(&audit).run().unwrap();
        for file in [count, &audit] {
            forge(file, |at, subtotal| subtotal + if at == unit { error } else { 0 });
        }
        audit
    }

    pub fn merge(&mut self, all: &Checkpoints) {
        let file = self.new_file();
        all.write(&file).unwrap();
        self.files = vec![file];
    }

    /// Goes on until there is a total.
    pub fn follow_advice(&mut self) -> u128 {
        for _ in 0..12 {
            let mut all = self.read();
            match all.solutions() {
                Ok(total) => return total,
                Err(Error::Disputed { .. }) => {
                    all.audit().threads(1).sample(0).run().unwrap();
                    self.merge(&all);
                }
                Err(_) => self.count_the_rest(all),
            }
        }
        panic!("the advice goes round in circles: {:?}", self.story);
    }

    fn count_the_rest(&mut self, all: Checkpoints) {
        self.merge(&all);
        let file =
            if all.status().shard.is_some() { self.new_file() } else { self.files[0].clone() };
        let outcome = counter().checkpoint(&file).skip_done(all).run().map(|count| count.solutions);
        self.files.push(file);
        assert_eq!(outcome.ok(), self.read().solutions().ok(), "a count says what a merge does");
    }
}
