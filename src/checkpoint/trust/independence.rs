//! What a check shares with the count that it confirms. It claims only what the records show.

use std::fmt;

use super::Trust;
use crate::checkpoint::record::{RunId, RunInfo, is_numbered};

/// How far some recounts are independent of the counts that they agree with, in units. It displays
/// as a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Independence {
    /// Those on which a recount agrees with a count.
    pub units: u64,
    /// Those of them that other kernels recounted, which speaks against a bug in a kernel or its compiler.
    /// There are three kinds: the plain search, the CPU's fast kernels, and a device's.
    pub other_kernels: u64,
    /// Those that another host recounted, or another model of processor. That speaks against faulty hardware.
    pub other_hardware: u64,
    /// Those that have neither.
    pub neither: u64,
}

impl fmt::Display for Independence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { units, other_kernels, other_hardware, neither } = *self;
        let share = |part: u64| match part {
            0 => "none".to_owned(),
            _ if part == units => "all".to_owned(),
            _ => part.to_string(),
        };
        write!(
            formatter,
            "Of the {units} that agree, {} had other kernels than the count, {} had other hardware, and {} had neither.",
            share(other_kernels),
            share(other_hardware),
            share(neither),
        )
    }
}

#[derive(PartialEq)]
enum Kernels {
    Plain,
    Cpu,
    Device,
}

/// The kernels that a run counts a unit with, and the card that those run on, if it is not the CPU.
fn means(info: &RunInfo, suits_devices: bool) -> Option<(Kernels, Option<&str>)> {
    info.search.as_ref()?;
    Some(match info.device.as_deref() {
        Some(name) if suits_devices => {
            (Kernels::Device, Some(name).filter(|_| info.device_kind.as_deref() != Some("cpu")))
        }
        _ if info.is_plain() => (Kernels::Plain, None),
        _ => (Kernels::Cpu, None),
    })
}

/// A host that a published file has numbered may be any host that has a name.
pub(super) fn are_on_other_hosts(one: &RunInfo, other: &RunInfo) -> bool {
    let hosts = one.host.as_deref().zip(other.host.as_deref());
    hosts.is_some_and(|(one, other)| one != other && is_numbered(one) == is_numbered(other))
}

impl Trust {
    /// That of the runs which are `recounts`, from the other trusted runs that are no audit or check.
    /// `suits_devices` says of a unit whether a device would count it by its own kernels.
    pub(crate) fn independence(
        &self,
        is_recount: impl Fn(RunId, &RunInfo) -> bool,
        suits_devices: impl Fn(u64) -> bool,
    ) -> Independence {
        let mut tally = Independence::default();
        for counted in self.all_counted().filter(|counted| counted.entries.len() > 1) {
            let runs = || self.witnesses(&counted);
            let suits =
                runs().any(|(_, info)| info.device.is_some()) && suits_devices(counted.unit);
            let (mut agrees, mut kernels, mut hardware) = (false, false, false);
            for (id, recount) in runs().filter(|&(id, info)| is_recount(id, info)) {
                for (_, count) in runs().filter(|&(other, info)| other != id && info.is_count()) {
                    let both = means(recount, suits).zip(means(count, suits));
                    agrees = true;
                    kernels |= both.as_ref().is_some_and(|(one, other)| one.0 != other.0);
                    hardware |= both.is_some_and(|(one, other)| one.1 != other.1)
                        || are_on_other_hosts(recount, count);
                }
            }
            tally.units += u64::from(agrees);
            tally.other_kernels += u64::from(kernels);
            tally.other_hardware += u64::from(hardware);
            tally.neither += u64::from(agrees && !kernels && !hardware);
        }
        tally
    }
}
