//! Short sequences that a simpler rule would get wrong.

use std::fs;
use std::path::{Path, PathBuf};

use nqueens::{AuditReport, Checkpoints, Error, Notice};

use crate::checks::erased_units;
use crate::common::{forge, rewrite};
use crate::model::{Model, TRUTH, UNITS, change_a_byte, counter, damage};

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
fn dropping_the_sound_run_leaves_the_unit_suspect_until_a_count_or_any_audit_settles_it() {
    for (has_rule, by_audit) in [(true, true), (true, false), (false, true)] {
        let mut model = Model::new(0);
        model.count_all();
        let sound = model.read().runs().remove(0).run;
        spoil(&model.count_all(), 4);
        for file in model.files.iter().filter(|_| !has_rule) {
            rewrite(file, |record| record.replace(" rule=3", ""));
        }
        let mut all = model.read();
        assert!(erased_units(&all).is_empty());
        all.drop_run(&sound).unwrap();
        for _ in 0..3 {
            assert!(matches!(all.solutions(), Err(Error::Suspect { units: 1, .. })));
            assert_eq!((erased_units(&all), all.status().units_to_audit), (vec![4], vec![4]));
            model.merge(&all);
            model.check_the_verifier_agrees();
            all = model.read();
        }
        if by_audit {
            assert_eq!(all.audit().sample(1).run().unwrap().corrections[0].unit, 4);
            model.merge(&all);
        }
        assert_eq!(model.follow_advice(), TRUTH);
        assert_eq!(model.read().notices(), []);
    }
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
fn no_changed_byte_hides_a_difference_even_after_a_merge() {
    let mut model = Model::new(0);
    let files = [model.count_all(), model.count_all()];
    spoil(&files[1], 3);
    let text = fs::read_to_string(&files[0]).unwrap();
    let (at, line) = (0..).zip(text.lines()).find(|(_, line)| line.starts_with("unit 3 ")).unwrap();
    for place in 0..line.len() {
        for byte in [b'7', b'x', b' ', b'\n', 0xff]
            .into_iter()
            .filter(|&byte| byte != line.as_bytes()[place])
        {
            fs::write(&files[0], &text).unwrap();
            change_a_byte(&files[0], at, |line| line[place] = byte);
            model.files = files.to_vec();
            for _ in 0..2 {
                let all = model.read();
                assert!(matches!(all.solutions(), Err(Error::Suspect { .. })), "{place} {byte}");
                model.check_the_verifier_agrees();
                model.merge(&all);
            }
        }
    }
    assert_eq!(model.follow_advice(), TRUTH);
}

#[test]
fn a_damaged_line_that_tells_no_other_subtotal_costs_nothing() {
    let mut model = Model::new(0);
    let files = [model.count_all(), model.count_all()];
    damage(&files[0], 3);
    change_a_byte(&files[0], 5, |line| line[line.len() - 1] = b'x');
    let all = Checkpoints::read(&files).unwrap();
    assert_eq!(all.solutions().unwrap(), TRUTH);
    assert!(matches!(all.notices(), [Notice::Damaged { records: 2, .. }]), "{all:?}");
    model.check_the_verifier_agrees();
}
