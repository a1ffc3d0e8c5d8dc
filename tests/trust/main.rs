//! A model test of the rule of trust. Random things happen to a folder of checkpoints, and then:
//!
//! - a run that has been seen to differ from another puts no error in a total;
//! - nor does any run of its card;
//! - an error that only a dropped run or a damaged line contradicts reaches no total either;
//! - a damaged line is always reported;
//! - the standalone verifier rules as the library does;
//! - following the program's advice ends in a total, and after a whole audit in the right one.
//!
//! Each error is its own power of two, so a total says which of them it holds.

mod checks;
#[path = "../common/mod.rs"]
mod common;
mod model;
mod sequences;
mod steps;
#[path = "../common/verifier.rs"]
mod verifier;

use rand::seq::IndexedRandom;

use crate::checks::Tally;
use crate::model::{Model, TRUTH, UNITS};
use crate::steps::STEPS;

#[test]
fn an_error_that_was_seen_reaches_no_total_and_the_advice_ends_in_the_right_one() {
    let mut tally = Tally::default();
    for seed in 0..300 {
        let mut model = Model::new(seed);
        model.count_a_shard();
        for _ in 0..8 {
            let (name, step) = STEPS.choose(&mut model.random).unwrap();
            model.story.push(name.to_string());
            step(&mut model);
            model.check(&mut tally);
        }
        model.follow_advice();
        model.check(&mut tally);
        tally.caught += model.errors_of_seen_runs();

        let mut all = model.read();
        let audit = if seed % 2 == 0 { all.audit() } else { all.audit().fast() };
        assert_eq!(audit.threads(1).sample(UNITS).run().unwrap().recounted, UNITS);
        model.merge(&all);
        assert_eq!(model.follow_advice(), TRUTH, "{:?}", model.story);
        model.check(&mut tally);
    }
    // The checks would also pass if the steps never led to what they are about.
    let Tally { caught, erased, damaged, disputed } = tally;
    assert!(caught > 300 && erased > 30 && damaged > 100 && disputed > 100, "{tally:?}");
}
