//! Settings that change a device's speed, and never a subtotal.

use crate::error::Error;

const VARIABLE: &str = "NQUEENS_TUNING";

/// The work-items that a group may have, the likeliest to be fast first.
pub(super) const GROUP_SIZES: [usize; 4] = [128, 64, 32, 256];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tuning {
    /// The default is the first that the device allows.
    pub(super) group: Option<usize>,
    /// Groups of `join` for each compute unit. More even out the load, and each has to set itself up.
    pub(super) groups_per_unit: usize,
    /// The most queues. More hide the host's work, and divide the memory.
    pub(super) queues: usize,
    /// Whether the hot loop stays a loop, which trades a branch in each step for less code.
    pub(super) is_rolled: bool,
    /// NVIDIA's limit for a work-item. 96 lets five groups of 128 share a compute unit.
    pub(super) registers: usize,
    /// The time that a batch aims at. Longer ones waste less, and delay a stop.
    pub(super) batch_seconds: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            group: None,
            groups_per_unit: 8,
            queues: 3,
            is_rolled: false,
            registers: 96,
            batch_seconds: 0.05,
        }
    }
}

impl Tuning {
    pub(super) fn from_environment() -> Result<Self, Error> {
        Self::parse(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy())
    }

    fn parse(text: &str) -> Result<Self, Error> {
        let mut tuning = Self::default();
        for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
            match word.split_once('=').and_then(|(key, value)| Some((key, value.parse().ok()?))) {
                Some(("group", size)) if GROUP_SIZES.contains(&size) => tuning.group = Some(size),
                Some(("groups", groups @ 1..=64)) => tuning.groups_per_unit = groups,
                Some(("queues", queues @ 1..=8)) => tuning.queues = queues,
                Some(("rolled", flag @ 0..=1)) => tuning.is_rolled = flag == 1,
                Some(("registers", most @ 32..=255)) => tuning.registers = most,
                Some(("batch_ms", time @ 1..)) => tuning.batch_seconds = time as f64 / 1e3,
                _ => {
                    let cause = format!(
                        "{VARIABLE} has '{word}', which is no setting; docs/gpu.md lists them"
                    );
                    return Err(Error::NoDevice { cause });
                }
            }
        }
        Ok(tuning)
    }
}
