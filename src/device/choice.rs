//! Which devices to count on.

use std::cmp::Reverse;

use super::guard;
use super::list::{Found, Listing};
use crate::error::Error;

/// Each has threads of its own, and no machine has nearly this many.
const MOST_DEVICES: usize = 256;

/// The devices for a [`Counter`](crate::Counter::devices) or an [`Audit`](crate::Audit::devices).
///
/// ```
/// use nqueens::{Counter, Devices, Error};
///
/// match Counter::new(12).devices(Devices::strongest_gpu().memory(4 << 30)).run() {
///     Ok(count) => assert_eq!(count.solutions, 14_200),
///     Err(error) => assert!(matches!(error, Error::NoDevice { .. })),
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Devices {
    which: Which,
    pub(super) memory: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Which {
    StrongestGpu,
    AllGpus,
    Numbered(Vec<usize>),
}

impl Devices {
    /// The strongest GPU that can be opened. It is never a CPU's device.
    pub fn strongest_gpu() -> Self {
        Self { which: Which::StrongestGpu, memory: None }
    }

    /// Every GPU. A card that two drivers show is used once.
    pub fn all_gpus() -> Self {
        Self { which: Which::AllGpus, memory: None }
    }

    /// By their numbers among the [`devices`](crate::devices). They may be of any kind, and may repeat.
    pub fn numbered(numbers: impl IntoIterator<Item = usize>) -> Self {
        Self { which: Which::Numbered(numbers.into_iter().collect()), memory: None }
    }

    /// The most bytes to take of each. The default is four fifths of its memory.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Whether this process has given up on a call to a driver. The driver's own handlers may then hang or
    /// crash at exit, so a program that must end should skip them, as `_exit` does.
    pub fn has_any_hung() -> bool {
        guard::has_given_up()
    }

    /// Whether only the first of those that it picks and can open is used.
    pub(super) fn takes_one(&self) -> bool {
        self.which == Which::StrongestGpu
    }

    /// At least one.
    pub(super) fn pick<'a>(&self, listing: &'a Listing) -> Result<Vec<&'a Found>, Error> {
        let (missing, all) = (|cause: String| Error::NoDevice { cause }, &listing.found);
        let mut gpus = Vec::from_iter(all.iter().filter(|found| found.device.kind == "gpu"));
        let picked = match &self.which {
            Which::StrongestGpu => {
                gpus.sort_by_key(|gpu| Reverse(gpu.strength()));
                gpus
            }
            Which::AllGpus => each_once(&gpus),
            Which::Numbered(numbers) if !(1..=MOST_DEVICES).contains(&numbers.len()) => {
                return Err(missing(format!(
                    "name from 1 to {MOST_DEVICES} devices, not {}",
                    numbers.len()
                )));
            }
            Which::Numbered(numbers) => {
                let absent = |number: usize| {
                    missing(format!(
                        "there is no device {number}; this process sees {}, numbered from 0",
                        all.len()
                    ))
                };
                numbers
                    .iter()
                    .map(|&number| all.get(number).ok_or_else(|| absent(number)))
                    .collect::<Result<_, Error>>()?
            }
        };
        if picked.is_empty() {
            return Err(listing.lacks(&format!("OpenCL has no GPU, only {}", all[0].name())));
        }
        Ok(picked)
    }
}

/// Of two drivers that show one card, the one that shows more of its maker's cards is used.
fn each_once<'a>(gpus: &[&'a Found]) -> Vec<&'a Found> {
    let rank = |gpu: &Found| {
        let alike = gpus.iter().filter(|it| (it.vendor, it.platform) == (gpu.vendor, gpu.platform));
        (Reverse(alike.count()), gpu.platform)
    };
    let may_be_one = |one: &Found, other: &Found| match (&one.pci_address, &other.pci_address) {
        (Some(one), Some(other)) => one == other,
        _ => (one.vendor, one.is_built_in) == (other.vendor, other.is_built_in),
    };
    let is_shown_better = |gpu: &Found| {
        gpus.iter()
            .any(|it| it.platform != gpu.platform && may_be_one(it, gpu) && rank(it) < rank(gpu))
    };
    gpus.iter().copied().filter(|gpu| !is_shown_better(gpu)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Device;

    /// Each has its platform, vendor, compute units and PCI bus. Bus 0 is a built-in one's.
    fn listing(gpus: &[(usize, u32, u32, Option<u8>)]) -> Listing {
        let found =
            |(number, &(platform, vendor, compute_units, bus)): (usize, &(_, _, _, Option<u8>))| {
                Found {
                    device: Device {
                        number,
                        name: String::new(),
                        kind: if vendor == 0 { "cpu" } else { "gpu" },
                        memory_bytes: 0,
                        driver: String::new(),
                        address: None,
                    },
                    handle: opencl3::device::Device::new(std::ptr::null_mut()),
                    platform,
                    vendor,
                    pci_address: bus.map(|bus| bus.to_string()),
                    is_built_in: bus == Some(0),
                    compute_units,
                    megahertz: 2400,
                    largest_buffer: 0,
                }
            };
        Listing { found: gpus.iter().enumerate().map(found).collect(), ..Listing::default() }
    }

    fn numbers(devices: Devices, listing: &Listing) -> Vec<usize> {
        devices.pick(listing).unwrap().iter().map(|it| it.device.number).collect()
    }

    #[test]
    fn cards_rank_by_their_own_memory_and_then_by_width_whatever_a_maker_calls_a_unit() {
        let (cpu, built_in) = ((0, 0, 9000, None), (1, 0x1002, 9000, Some(0)));
        let (arc_a770, rtx_4090) = ((2, 0x8086, 512, Some(3)), (3, 0x10de, 128, Some(4)));
        let all = listing(&[cpu, built_in, arc_a770, rtx_4090]);
        assert_eq!(numbers(Devices::strongest_gpu(), &all), [3, 2, 1]);
        assert_eq!(numbers(Devices::numbered([0, 2, 0]), &all), [0, 2, 0]);
        assert!(Devices::all_gpus().pick(&listing(&[cpu])).is_err());
        assert!(Devices::numbered([]).pick(&all).is_err());
    }

    #[test]
    fn all_takes_each_card_once() {
        let all = |gpus: &[(usize, Option<u8>)]| {
            let gpus =
                Vec::from_iter(gpus.iter().map(|&(platform, bus)| (platform, 0x8086, 1, bus)));
            numbers(Devices::all_gpus(), &listing(&gpus))
        };
        assert_eq!(all(&[(0, Some(0)), (1, Some(3))]), [0, 1]);
        assert_eq!(all(&[(0, Some(0)), (1, None)]), [0, 1]);
        assert_eq!(all(&[(0, Some(3)), (0, Some(5)), (1, Some(3)), (1, Some(4))]), [0, 1, 3]);
        assert_eq!(all(&[(0, None), (1, Some(3)), (1, Some(4))]), [1, 2]);
    }
}
