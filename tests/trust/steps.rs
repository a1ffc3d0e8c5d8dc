//! The random things that happen to the files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use nqueens::{Error, Shard};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::checks::is_sound;
use crate::common::rewrite;
use crate::model::{FIRST_ERROR, Model, UNITS, change_a_byte, counter, damage};

type Step = fn(&mut Model);

pub const STEPS: [(&str, Step); 14] = [
    ("count", Model::count_a_shard),
    ("count", Model::count_a_shard),
    ("count", Model::count_a_shard),
    ("audit", |model| model.audit(false)),
    ("audit", |model| model.audit(false)),
    ("fast audit", |model| model.audit(true)),
    ("shared error", Model::count_and_audit_with_one_error),
    ("merge", |model| model.merge(&model.read())),
    ("drop", Model::drop_a_run),
    ("count again and drop", Model::count_again_and_drop),
    ("damage after a merge", Model::damage_a_merged_line),
    ("damage", Model::damage_any_line),
    ("damage a byte", Model::damage_a_byte),
    ("count on a card", Model::count_on_a_card),
];

impl Model {
    pub fn count_a_shard(&mut self) {
        let (file, count) = (self.new_file(), self.random.random_range(1..=3));
        let shard = Shard::new(self.random.random_range(1..=count), count).unwrap();
        let skips = !self.files.is_empty() && self.random.random();
        let counter = if skips { counter().skip_done(self.read()) } else { counter() };
        match counter.checkpoint(&file).run_shard(shard) {
            Ok(_) | Err(Error::Disputed { .. }) => self.befall(file),
            Err(error) => panic!("{error}: {:?}", self.story),
        }
    }

    /// The card is known by its UUID, by its slot or by its number, and may fail a self-test at the end.
    fn count_on_a_card(&mut self) {
        let (file, card, fails) =
            (self.new_file(), self.random.random_range(0..3), self.random.random_bool(0.2));
        counter().checkpoint(&file).run().unwrap();
        let name = [
            "address=a-uuid host=any",
            "address=0000:01:00.0 host=one",
            "device_number=0 host=two",
        ][card as usize];
        rewrite(&file, |record| match record.split(' ').collect::<Vec<_>>()[..] {
            ["run", run, ..] => {
                self.cards.insert(run.to_owned(), card);
                format!("run {run} simd=opencl rule=3 device=x {name} cpu=x")
            }
            ["stop", run, _] if fails => format!("fault {run}"),
            _ => record.to_owned(),
        });
        self.befall(file);
    }

    fn audit(&mut self, is_fast: bool) {
        let (file, seed, mut all) = (self.new_file(), self.random.random(), self.read());
        let audit = if is_fast { all.audit().fast() } else { all.audit() };
        audit.threads(1).sample(2).seed(seed).checkpoint(&file).run().unwrap();
        self.befall(file);
    }

    fn count_and_audit_with_one_error(&mut self) {
        let (count, unit) = (self.new_file(), self.random.random_range(0..UNITS));
        counter().checkpoint(&count).run().unwrap();
        let audit = self.share_an_error(&count, unit);
        self.files.push(audit);
        self.befall(count);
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

    /// Spoils some of the right subtotals in a file that has just been made.
    fn spoil(&mut self, file: &Path) {
        // A subtotal that was saved twice has the same error on both lines.
        let mut errors = BTreeMap::new();
        rewrite(file, |record| {
            let ["unit", unit, subtotal, run, _] = record.split(' ').collect::<Vec<_>>()[..] else {
                return record.to_owned();
            };
            let (unit, subtotal): (u64, u128) = (unit.parse().unwrap(), subtotal.parse().unwrap());
            let error = errors.entry((unit, run.to_owned())).or_insert_with(|| {
                let slips = subtotal < FIRST_ERROR && self.random.random_bool(0.4);
                if slips { self.new_error(Some(run)) } else { 0 }
            });
            format!("unit {unit} {} {run} 0", subtotal + *error)
        });
    }

    fn count_again_and_drop(&mut self) {
        let file = self.new_file();
        counter().checkpoint(&file).run().unwrap();
        self.spoil(&file);
        self.files.push(file);
        self.drop_a_run();
    }

    fn drop_a_run(&mut self) {
        let mut all = self.read();
        let Some(run) = all.runs().choose(&mut self.random).cloned() else { return };
        all.drop_run(&run.run).unwrap();
        let old = self.files.clone();
        self.merge(&all);
        if self.random.random() {
            self.files.extend(old);
        }
        // It may have been the only witness. Then only the doubt about that unit is left.
        self.seen.clear();
    }

    /// A merge writes each sign of an error twice, so this must hide none.
    fn damage_a_merged_line(&mut self) {
        self.merge(&self.read());
        self.damage_a_line();
    }

    /// The line may be all that one side of a disagreement has.
    fn damage_any_line(&mut self) {
        self.damage_a_line();
        self.seen.clear();
        self.contradicted = 0;
    }

    /// A unit's line still tells its subtotal, though it no longer catches a run.
    fn damage_a_byte(&mut self) {
        let file = self.files.choose(&mut self.random).unwrap();
        let text = fs::read_to_string(file).unwrap();
        let units = Vec::from_iter(
            (0..)
                .zip(text.lines())
                .filter(|(_, line)| !line.starts_with("nqueens") && is_sound(&text, line)),
        );
        if let Some(&(at, line)) = units.choose(&mut self.random) {
            let place = self.random.random_range(0..line.len());
            change_a_byte(file, at, |line| {
                line[place] = if line[place] == b'1' { b'2' } else { b'1' }
            });
            self.seen.clear();
        }
    }

    fn damage_a_line(&mut self) {
        let file = self.files.choose(&mut self.random).unwrap();
        let lines = fs::read_to_string(file).unwrap().lines().count();
        damage(file, self.random.random_range(1..lines.max(2)));
    }
}
