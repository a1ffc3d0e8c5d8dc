//! Each kernel against the plain search, unit by unit.

mod tiles;
mod walks;

use super::kernel::{Chooser, Strategy, Tuning, fastest};
use super::room::MOST_SCRIPT;

const fn roomy(choose: Chooser) -> Tuning {
    Tuning::new(choose, MOST_SCRIPT, usize::MAX)
}

const KERNELS: [(&str, Tuning); 5] = [
    ("fastest", roomy(fastest)),
    ("direct", roomy(|_| Strategy::Direct)),
    ("short tails", roomy(|quarter| quarter.bulk(3))),
    ("long tails", roomy(|quarter| quarter.bulk(4))),
    ("pinned, in narrow strips", Tuning::new(|quarter| quarter.bulk(3), 0, 0)),
];

/// With cells so narrow that small boards spill.
const NARROW_KERNELS: [(&str, Tuning); 3] = [
    ("bulk, 8 bits", Tuning { spill_bits: 8, ..roomy(|quarter| quarter.bulk(3)) }),
    ("bulk, 9 bits", Tuning { spill_bits: 9, ..roomy(|quarter| quarter.bulk(3)) }),
    ("direct, 8 bits", Tuning { spill_bits: 8, ..roomy(|_| Strategy::Direct) }),
];
