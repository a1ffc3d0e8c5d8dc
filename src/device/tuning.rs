//! Settings that change a device's speed, and never a subtotal.

use std::time::Duration;

use super::guard::Patience;
use super::vendor;
use crate::error::Error;
use crate::search::CancelToken;

const VARIABLE: &str = "NQUEENS_TUNING";

/// The work-items that a group may have, the likeliest to be fast first.
pub(super) const GROUP_SIZES: [usize; 4] = [128, 64, 32, 256];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tuning {
    /// The default is the first that the device allows.
    pub(super) group: Option<usize>,
    /// Groups of `join` for each compute unit. More even out the load, and each has to set itself up.
    pub(super) groups_per_unit: usize,
    /// Whether the hot loop stays a loop, which trades a branch in each step for less code.
    pub(super) is_rolled: bool,
    /// Whether those three were chosen, by the user or by timing them.
    pub(super) is_settled: bool,
    /// The most queues. More hide the host's work, and divide the memory.
    pub(super) queues: usize,
    /// The time that a batch aims at. Longer ones waste less, and delay a stop.
    pub(super) batch_seconds: f64,
    /// A driver that is silent for this long has hung. Less would lose very slow devices.
    pub(super) silence: Duration,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            group: None,
            groups_per_unit: 8,
            is_rolled: false,
            is_settled: false,
            queues: 3,
            batch_seconds: 0.05,
            silence: Duration::from_secs(60),
        }
    }
}

impl Tuning {
    pub(super) fn from_environment() -> Result<Self, Error> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        Self::parse(&text.to_string_lossy()).map_err(|word| Error::NoDevice {
            cause: format!("{VARIABLE} has '{word}', which is no setting; docs/gpu.md lists them"),
        })
    }

    /// Fails with the first word that is no setting.
    pub(super) fn parse(text: &str) -> Result<Self, &str> {
        let mut tuning = Self::default();
        for word in text.split(',').flat_map(str::split_whitespace) {
            let (key, value) = word.split_once('=').ok_or(word)?;
            match (key, value.parse().or(Err(word))?) {
                ("group", size) if GROUP_SIZES.contains(&size) => tuning.group = Some(size),
                ("groups", groups @ 1..=64) => tuning.groups_per_unit = groups,
                ("rolled", flag @ 0..=1) => tuning.is_rolled = flag == 1,
                ("queues", queues @ 1..=8) => tuning.queues = queues,
                ("batch_ms", time @ 1..) => tuning.batch_seconds = time as f64 / 1e3,
                ("silence_s", time @ 1..) => tuning.silence = Duration::from_secs(time as u64),
                _ => return Err(word),
            }
            tuning.is_settled |= ["group", "groups", "rolled"].contains(&key);
        }
        Ok(tuning)
    }

    /// With the three settings that a device times taken from `timed`.
    pub(super) fn adopt(self, timed: Self) -> Self {
        let Self { group, groups_per_unit, is_rolled, is_settled, .. } = timed;
        Self { group, groups_per_unit, is_rolled, is_settled, ..self }
    }

    /// Those three, as [`parse`](Self::parse) reads them.
    pub(super) fn words(self) -> String {
        let group = self.group.map(|size| format!("group={size} ")).unwrap_or_default();
        format!("{group}groups={} rolled={}", self.groups_per_unit, u8::from(self.is_rolled))
    }

    pub(super) fn patience(self, stop: &CancelToken) -> Patience<'_> {
        Patience { silence: self.silence, stop }
    }

    /// A compiler gives no sign of life until it is done.
    pub(super) fn patience_to_build(self, stop: &CancelToken) -> Patience<'_> {
        Patience { silence: self.silence.saturating_add(Self::default().silence / 2), stop }
    }

    /// The sizes of group to try, in order.
    pub(super) fn group_sizes(self, vendor: u32) -> impl Iterator<Item = usize> {
        let mut sizes = GROUP_SIZES;
        // Only there do AMD's cards keep both long chunks and two waves.
        sizes.rotate_right(usize::from(vendor == vendor::AMD));
        sizes.into_iter().filter(move |&size| self.group.is_none_or(|it| it == size))
    }
}
