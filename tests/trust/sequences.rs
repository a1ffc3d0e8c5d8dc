//! Short sequences that a simpler rule would get wrong.

use std::fs;
use std::path::{Path, PathBuf};

use nqueens::{AuditReport, Checkpoints, Error, Notice};

use crate::checks::erased_units;
use crate::common::forge;
use crate::model::{Model, TRUTH, UNITS, counter, damage};

const ERROR: u128 = 8;

fn spoil(file: &Path, spoilt: u64) {
    forge(file, |unit, subtotal| subtotal + if unit == spoilt { ERROR } else { 0 });
}

impl Model {
    fn count_all(&mut self) -> PathBuf {
        let file = self.new_file();
        counter().checkpoint(&file).run().unwrap();
        self.files.push(file.clone());
        file
    }

    fn audit_unit(&mut self, unit: u64) -> AuditReport {
        let mut all = self.read();
        let report = all.audit().threads(1).unit(unit).run().unwrap();
        self.merge(&all);
        report
    }

    fn count_with_a_proved_error(&mut self, unit: u64) -> PathBuf {
        let count = self.count_all();
        let audit = self.share_an_error(&count, unit);
        self.files.push(audit);
        count
    }
}

#[test]
fn two_fast_counts_that_agree_do_not_outvote_the_plain_search() {
    let mut model = Model::new(0);
    for _ in 0..2 {
        spoil(&model.count_all(), 2);
    }
    let mut all = model.read();
    assert_eq!(all.audit().sample(UNITS).run().unwrap().corrections.len(), 2);
    assert_eq!(all.solutions().unwrap(), TRUTH);
}

#[test]
fn a_drop_that_erases_a_disagreement_is_warned_of_until_the_unit_is_audited() {
    let mut model = Model::new(0);
    spoil(&model.count_all(), 1);
    let caught = model.audit_unit(1).corrections.remove(0).run;
    spoil(&model.count_all(), 4);

    let mut all = model.read();
    assert!(erased_units(&all).is_empty());
    all.drop_run(&caught).unwrap();
    for _ in 0..3 {
        assert_eq!(all.solutions().unwrap(), TRUTH + ERROR);
        assert_eq!((erased_units(&all), all.status().units_to_audit), (vec![4], vec![4]));
        assert!(all.notices()[0].to_string().contains("audit with --unit 4"));
        model.merge(&all);
        model.check_the_verifier_agrees();
        all = model.read();
    }

    assert_eq!(model.audit_unit(4).corrections.len(), 1);
    assert_eq!(model.read().notices(), []);
    assert_eq!(model.follow_advice(), TRUTH);
}

#[test]
fn an_audit_that_confirms_the_run_that_is_left_also_ends_the_warning() {
    let mut model = Model::new(0);
    spoil(&model.count_all(), 4);
    let faulty = model.read().runs().remove(0).run;
    model.count_all();
    let mut all = model.read();
    all.drop_run(&faulty).unwrap();
    model.merge(&all);
    assert_eq!(erased_units(&model.read()), [4]);

    assert_eq!(model.audit_unit(4).corrections, []);
    assert_eq!(model.read().notices(), []);
    assert_eq!(model.read().solutions().unwrap(), TRUTH);
}

#[test]
fn an_error_that_a_caught_count_shares_with_an_audit_is_cured_by_the_advised_audit() {
    let mut model = Model::new(0);
    spoil(&model.count_with_a_proved_error(2), 5);
    assert_eq!(model.audit_unit(5).corrections.len(), 1);
    model.count_all();

    let mut all = model.read();
    assert!(matches!(all.solutions(), Err(Error::Disputed { units, .. }) if units == [2]));
    model.check_the_verifier_agrees();
    assert!(all.audit().sample(0).run().unwrap().disputed.is_empty());
    assert_eq!(all.solutions().unwrap(), TRUTH);
}

#[test]
fn an_audit_is_not_outvoted_by_an_error_that_a_count_shares_with_an_earlier_audit() {
    for is_fast in [false, true] {
        let mut model = Model::new(0);
        model.count_with_a_proved_error(2);
        let mut all = model.read();
        let audit = if is_fast { all.audit().fast() } else { all.audit() };
        assert_eq!(audit.sample(UNITS).run().unwrap().corrections.len(), 2);
        assert_eq!(all.solutions().unwrap(), TRUTH);
    }
}

#[test]
fn damage_to_the_only_line_of_one_side_leaves_a_total_and_says_what_may_be_lost() {
    for (damaged, total) in [(0, TRUTH + ERROR), (1, TRUTH)] {
        let mut model = Model::new(0);
        let files = [model.count_all(), model.count_all()];
        spoil(&files[1], 3);
        assert!(matches!(model.read().solutions(), Err(Error::Disputed { .. })));

        let text = fs::read_to_string(&files[damaged]).unwrap();
        damage(&files[damaged], text.lines().position(|line| line.starts_with("unit 3 ")).unwrap());
        let all = Checkpoints::read(&files).unwrap();
        assert_eq!(all.solutions().unwrap(), total);
        let [notice @ Notice::Damaged { path, .. }] = all.notices() else { panic!("{all:?}") };
        assert_eq!(path, &files[damaged]);
        assert!(notice.to_string().contains("a disagreement that only it showed is lost"));
        model.check_the_verifier_agrees();
    }
}
