//! A model test of the rule of trust. Random things happen to a folder of checkpoints, and then:
//!
//! - a run that has been seen to differ from another, and is not dropped, puts no error in a total;
//! - following the program's advice ends in a total, and after a whole audit in the right one.
//!
//! Each spoilt subtotal is off by its own power of two, so a total says which of them it holds.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use common::{forge, rewrite};
use nqueens::{Checkpoints, Counter, Error, Shard};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tempfile::TempDir;

const TRUTH: u128 = 92;
const UNITS: u64 = 7;

type Step = fn(&mut Model);

struct Model {
    folder: TempDir,
    random: Pcg64,
    files: Vec<PathBuf>,
    /// Each run that has a spoilt subtotal, by the error's bit.
    spoilt: Vec<String>,
    /// The runs that the files have shown to differ from another.
    seen: BTreeSet<String>,
    story: Vec<String>,
}

fn counter() -> Counter<'static> {
    Counter::new(8).plan("checkerboard-2").threads(1)
}

impl Model {
    fn read(&self) -> Checkpoints {
        Checkpoints::read(&self.files).unwrap()
    }

    fn new_file(&mut self) -> PathBuf {
        self.story.push("in a new file".into());
        self.folder.path().join(self.story.len().to_string())
    }

    fn records(&self) -> Vec<Vec<String>> {
        let text: String =
            self.files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        text.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect()
    }

    /// Spoils some of the subtotals in a file that has just been made.
    fn spoil(&mut self, file: &Path) {
        rewrite(file, |record| match record.split(' ').collect::<Vec<_>>()[..] {
            ["unit", unit, subtotal, run, _]
                if self.random.random_bool(0.4) && self.spoilt.len() < 80 =>
            {
                self.spoilt.push(run.to_owned());
                format!(
                    "unit {unit} {} {run} 0",
                    subtotal.parse::<u128>().unwrap() + (128 << self.spoilt.len())
                )
            }
            _ => record.to_owned(),
        });
    }

    fn count_a_shard(&mut self) {
        let (file, count) = (self.new_file(), self.random.random_range(1..=3));
        let shard = Shard::new(self.random.random_range(1..=count), count).unwrap();
        let skips = !self.files.is_empty() && self.random.random();
        let counter = if skips { counter().skip_done(self.read()) } else { counter() };
        match counter.checkpoint(&file).run_shard(shard) {
            Ok(_) | Err(Error::Disputed { .. }) => self.befall(file),
            Err(error) => panic!("{error}: {:?}", self.story),
        }
    }

    fn audit(&mut self) {
        let (file, seed) = (self.new_file(), self.random.random());
        self.read().audit().threads(1).sample(2).seed(seed).checkpoint(&file).run().unwrap();
        self.befall(file);
    }

    /// Its run may have been on a faulty machine, or killed.
    fn befall(&mut self, file: PathBuf) {
        if self.random.random_bool(0.4) {
            self.spoil(&file);
        }
        if self.random.random_bool(0.2) {
            let text = fs::read_to_string(&file).unwrap();
            let kept = self.random.random_range(1..=text.lines().count());
            fs::write(&file, text.split_inclusive('\n').take(kept).collect::<String>()).unwrap();
        }
        self.files.push(file);
    }

    fn merge(&mut self, all: &Checkpoints) {
        let file = self.new_file();
        all.write(&file).unwrap();
        self.files = vec![file];
    }

    fn drop_a_run(&mut self) {
        let mut all = self.read();
        let Some(run) = all.runs().choose(&mut self.random).cloned() else { return };
        all.drop_run(&run.run).unwrap();
        let old = self.files.clone();
        self.merge(&all);
        self.files.extend(old);
        // It may have been the only witness.
        self.seen.clear();
    }

    fn damage_a_line(&mut self) {
        self.merge(&self.read());
        let text = fs::read_to_string(&self.files[0]).unwrap();
        let lost = self.random.random_range(1..text.lines().count().max(2));
        let lines = text
            .split_inclusive('\n')
            .enumerate()
            .map(|(at, line)| if at == lost { "?\n" } else { line });
        fs::write(&self.files[0], lines.collect::<String>()).unwrap();
    }

    /// By the lines alone.
    fn look_for_differences(&mut self) {
        let records = self.records();
        let dropped =
            BTreeSet::from_iter(records.iter().filter(|it| it[0] == "drop").map(|it| &it[1]));
        let mut units: BTreeMap<&str, Vec<(u128, &String)>> = BTreeMap::new();
        for record in records.iter().filter(|it| it[0] == "unit" && !dropped.contains(&it[3])) {
            units.entry(&record[1]).or_default().push((record[2].parse().unwrap(), &record[3]));
        }
        for entries in
            units.values().filter(|entries| entries.iter().any(|it| it.0 != entries[0].0))
        {
            self.seen.extend(entries.iter().filter(|it| it.0 > TRUTH).map(|it| it.1.clone()));
        }
        self.seen.extend(dropped.into_iter().cloned());
    }

    fn check(&self, total: u128) {
        assert_eq!(total % 256, TRUTH, "{:?}", self.story);
        for (bit, run) in (1..).zip(&self.spoilt) {
            assert!(total & 128 << bit == 0 || !self.seen.contains(run), "{run}: {:?}", self.story);
        }
    }

    fn follow_advice(&mut self) -> u128 {
        for _ in 0..12 {
            let mut all = self.read();
            match all.solutions() {
                Ok(total) => return total,
                Err(Error::Disputed { .. }) => {
                    all.audit().threads(1).sample(0).run().unwrap();
                    self.merge(&all);
                }
                Err(_) => {
                    self.merge(&all);
                    let shard = all.status().shard;
                    let file =
                        if shard.is_some() { self.new_file() } else { self.files[0].clone() };
                    let outcome = counter()
                        .checkpoint(&file)
                        .skip_done(all)
                        .run()
                        .map(|count| count.solutions);
                    self.files.push(file);
                    assert_eq!(
                        outcome.ok(),
                        self.read().solutions().ok(),
                        "a count says what a merge does"
                    );
                }
            }
        }
        panic!("the advice goes round in circles: {:?}", self.story);
    }
}

#[test]
fn an_error_that_was_seen_reaches_no_total_and_the_advice_ends_in_the_right_one() {
    let steps: [(&str, Step); 7] = [
        ("count", Model::count_a_shard),
        ("count", Model::count_a_shard),
        ("audit", Model::audit),
        ("audit", Model::audit),
        ("merge", |model| model.merge(&model.read())),
        ("drop", Model::drop_a_run),
        ("damage", Model::damage_a_line),
    ];
    let mut caught = 0;
    for seed in 0..300 {
        let (folder, random) = (TempDir::new().unwrap(), Pcg64::seed_from_u64(seed));
        let story = vec![format!("seed {seed}")];
        let mut model =
            Model { folder, random, files: vec![], spoilt: vec![], seen: BTreeSet::new(), story };
        model.count_a_shard();
        for _ in 0..8 {
            let (name, step) = steps.choose(&mut model.random).unwrap();
            model.story.push(name.to_string());
            step(&mut model);
            model.look_for_differences();
            model.read().solutions().into_iter().for_each(|total| model.check(total));
        }
        let total = model.follow_advice();
        model.check(total);
        caught += model.spoilt.iter().filter(|run| model.seen.contains(*run)).count();

        let mut all = model.read();
        assert_eq!(all.audit().threads(1).sample(UNITS).run().unwrap().recounted, UNITS);
        model.merge(&all);
        assert_eq!(model.follow_advice(), TRUTH, "{:?}", model.story);
    }
    assert!(caught > 300, "{caught}");
}

#[test]
fn two_fast_counts_that_agree_do_not_outvote_the_plain_search() {
    let folder = TempDir::new().unwrap();
    let files = ["a", "b"].map(|name| folder.path().join(name));
    for file in &files {
        counter().checkpoint(file).run().unwrap();
        forge(file, |unit, subtotal| subtotal + 8 * u128::from(unit == 2));
    }
    let mut all = Checkpoints::read(&files).unwrap();
    assert_eq!(all.audit().sample(UNITS).run().unwrap().corrections.len(), 2);
    assert_eq!(all.solutions().unwrap(), TRUTH);
}
