//! Each kernel against the plain search, unit by unit.

mod tiles;
mod walks;

use super::budget::MOST_SCRIPT;
use super::kernel::{Chooser, KernelChoice, Strategy, fastest};

const fn ample(choose: Chooser) -> KernelChoice {
    KernelChoice::new(choose, MOST_SCRIPT, usize::MAX)
}

const KERNELS: [(&str, KernelChoice); 5] = [
    ("fastest", ample(fastest)),
    ("direct", ample(|_| Strategy::Direct)),
    ("short tails", ample(|quarter| quarter.bulk(3))),
    ("long tails", ample(|quarter| quarter.bulk(4))),
    ("pinned, in narrow strips", KernelChoice::new(|quarter| quarter.bulk(3), 0, 0)),
];

/// With cells so narrow that small boards spill.
const NARROW_KERNELS: [(&str, KernelChoice); 3] = [
    ("bulk, 8 bits", KernelChoice { spill_bits: 8, ..ample(|quarter| quarter.bulk(3)) }),
    ("bulk, 9 bits", KernelChoice { spill_bits: 9, ..ample(|quarter| quarter.bulk(3)) }),
    ("direct, 8 bits", KernelChoice { spill_bits: 8, ..ample(|_| Strategy::Direct) }),
];
