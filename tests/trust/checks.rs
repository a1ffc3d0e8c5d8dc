//! What must hold after every step.

use std::collections::BTreeSet;
use std::fs;

use nqueens::{Checkpoints, Error, Notice};

use crate::common::sealed;
use crate::model::{FIRST_ERROR, Model, Slip, TRUTH};
use crate::verifier;

/// What `nqueens unit 8 --plan checkerboard-2` prints. A plan never changes.
const UNIT_LIST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/units-8.jsonl");

/// How often the checks had something to check.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub caught: usize,
    pub erased: usize,
    pub damaged: usize,
    pub disputed: usize,
}

/// Whether a line of this file has the right checksum.
pub fn is_sound(text: &str, line: &str) -> bool {
    let job = &text[text.find("n=").unwrap()..text.find(" shard=").unwrap()];
    line.rsplit_once(' ').is_some_and(|(record, _)| sealed(job, record).trim_end() == line)
}

/// The units that the warning about a drop or a damaged line names.
pub fn erased_units(all: &Checkpoints) -> Vec<u64> {
    let units = all.notices().iter().flat_map(|notice| match notice {
        Notice::DropErases { units, .. } => units.clone(),
        _ => Vec::new(),
    });
    units.collect()
}

impl Model {
    pub fn check(&mut self, tally: &mut Tally) {
        let texts = Vec::from_iter(self.files.iter().map(|file| fs::read_to_string(file).unwrap()));
        self.look_for_differences(&texts);
        let all = self.read();
        assert_eq!(erased_units(&all), all.status().units_to_audit, "{:?}", self.story);
        tally.damaged += self.check_damage_is_reported(&all, &texts);
        tally.erased += erased_units(&all).len();
        match all.solutions() {
            Ok(total) => self.check_total(total),
            Err(Error::Disputed { .. }) => tally.disputed += 1,
            Err(_) => {}
        }
        self.check_the_verifier_agrees();
    }

    pub fn errors_of_seen_runs(&self) -> usize {
        self.slips.iter().filter(|slip| self.is_of_a_seen_run(slip)).count()
    }

    fn is_of_a_seen_run(&self, slip: &Slip) -> bool {
        slip.run.as_ref().is_some_and(|run| self.seen.contains(run) || self.dropped.contains(run))
    }

    fn is_of_a_seen_card(&self, slip: &Slip) -> bool {
        let card = slip.run.as_ref().and_then(|run| self.cards.get(run));
        card.is_some() && self.seen.iter().any(|run| self.cards.get(run) == card)
    }

    /// By the lines alone.
    fn look_for_differences(&mut self, texts: &[String]) {
        let (mut dropped, mut entries) = (BTreeSet::new(), Vec::new());
        for line in texts.iter().flat_map(|text| text.lines().filter(|line| is_sound(text, line))) {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["drop", run, _] => _ = dropped.insert(run),
                ["fault", run, _] => _ = self.seen.insert(run.to_owned()),
                ["unit", unit, subtotal, run, ..] => {
                    entries.push((unit, subtotal.parse::<u128>().unwrap(), run));
                }
                _ => {}
            }
        }
        let own_errors: u128 =
            self.slips.iter().filter(|slip| slip.run.is_some()).map(|slip| slip.error).sum();
        for &(unit, subtotal, run) in entries.iter().filter(|entry| entry.1 & own_errors != 0) {
            for (.., witness) in entries.iter().filter(|it| it.0 == unit && it.1 != subtotal) {
                self.contradicted |= subtotal & own_errors;
                if !dropped.contains(witness) {
                    self.seen.insert(run.to_owned());
                }
            }
        }
        self.dropped = dropped.into_iter().map(str::to_owned).collect();
    }

    fn check_total(&self, total: u128) {
        assert_eq!(
            (total % FIRST_ERROR, total & self.contradicted),
            (TRUTH, 0),
            "{:?}",
            self.story
        );
        for slip in self.slips.iter().filter(|slip| total & slip.error != 0) {
            assert!(
                !self.is_of_a_seen_run(slip) && !self.is_of_a_seen_card(slip),
                "{:?}: {:?}",
                slip.run,
                self.story
            );
        }
    }

    /// Returns how many files are damaged.
    fn check_damage_is_reported(&self, all: &Checkpoints, texts: &[String]) -> usize {
        let is_damaged = |text: &String| text.lines().skip(1).any(|line| !is_sound(text, line));
        let damaged = self.files.iter().zip(texts).filter(|(_, text)| is_damaged(text));
        let reported = Vec::from_iter(all.notices().iter().filter_map(|notice| match notice {
            Notice::Damaged { path, .. } => Some(path),
            _ => None,
        }));
        assert_eq!(reported, Vec::from_iter(damaged.map(|(file, _)| file)), "{:?}", self.story);
        reported.len()
    }

    /// It gives the same total, or none for the same kind of reason.
    pub fn check_the_verifier_agrees(&self) {
        let ran = verifier::command().args(&self.files).arg(UNIT_LIST).output().unwrap();
        let [out, err] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let (all, context) = (self.read(), format!("{out}{err}{:?}", self.story));
        let (status, text, expected) = match all.solutions() {
            Ok(total) => (0, &out, format!("subtotals add up to {total}\n")),
            Err(Error::Disputed { units, .. }) => {
                (1, &err, format!("disagree on unit {}\n", units[0]))
            }
            Err(_) => (1, &err, "has no subtotal that can be trusted".to_owned()),
        };
        assert!(
            ran.status.code() == Some(status) && text.contains(&expected),
            "{expected}: {context}"
        );

        let is_damaged =
            all.notices().iter().any(|notice| matches!(notice, Notice::Damaged { .. }));
        assert_eq!(err.contains("damaged lines"), is_damaged, "{context}");
    }
}
