//! Each kernel against the plain search, unit by unit.

mod tiles;
mod walks;

use super::budget::MOST_SCRIPT;
use super::kernel::{Chooser, KernelChoice, Strategy, fastest};

const fn ample(choose: Chooser) -> KernelChoice {
    KernelChoice { arena_bytes: 8 << 20, ..KernelChoice::new(choose, MOST_SCRIPT, usize::MAX) }
}

const POOLED: KernelChoice = ample(|_| Strategy::Pooled);

const KERNELS: [(&str, KernelChoice); 7] = [
    ("fastest", ample(fastest)),
    ("pooled", POOLED),
    ("direct", ample(|_| Strategy::Direct)),
    ("short tails", ample(|quarter| quarter.bulk(3))),
    ("long tails", ample(|quarter| quarter.bulk(4))),
    ("pinned, in narrow strips", KernelChoice::new(|quarter| quarter.bulk(3), 0, 0)),
    ("pooled, in tiny arenas", KernelChoice { arena_bytes: 16 << 10, table_bytes: 0, ..POOLED }),
];

/// With cells so narrow that small boards spill.
const NARROW_KERNELS: [(&str, KernelChoice); 4] = [
    ("bulk, 8 bits", KernelChoice { spill_bits: 8, ..ample(|quarter| quarter.bulk(3)) }),
    ("bulk, 9 bits", KernelChoice { spill_bits: 9, ..ample(|quarter| quarter.bulk(3)) }),
    ("direct, 8 bits", KernelChoice { spill_bits: 8, ..ample(|_| Strategy::Direct) }),
    ("pooled, 8 bits", KernelChoice { spill_bits: 8, ..POOLED }),
];
