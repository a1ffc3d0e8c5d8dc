//! Which devices to count on.

use std::cmp::Reverse;

use super::list::{Found, WHAT_TO_INSTALL};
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
    /// The strongest GPU. It is never a CPU's device.
    pub fn strongest_gpu() -> Self {
        Self { which: Which::StrongestGpu, memory: None }
    }

    /// Every GPU. If two drivers show one vendor's cards, only one of them is used.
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

    /// At least one of `all`.
    pub(super) fn pick<'a>(&self, all: &'a [Found]) -> Result<Vec<&'a Found>, Error> {
        let missing = |cause: String| Error::NoDevice { cause };
        let gpus = || all.iter().filter(|found| found.device.kind == "gpu");
        let picked = match &self.which {
            Which::StrongestGpu => Vec::from_iter(gpus().min_by_key(|gpu| Reverse(gpu.strength))),
            Which::AllGpus => {
                let alike = |gpu: &Found| {
                    gpus()
                        .filter(|it| (it.vendor, it.platform) == (gpu.vendor, gpu.platform))
                        .count()
                };
                let fullest = |vendor: u32| {
                    gpus().filter(|gpu| gpu.vendor == vendor).min_by_key(|gpu| Reverse(alike(gpu)))
                };
                gpus()
                    .filter(|gpu| fullest(gpu.vendor).is_some_and(|it| it.platform == gpu.platform))
                    .collect()
            }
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
            return Err(missing(format!(
                "OpenCL has no GPU, only {}; {WHAT_TO_INSTALL}",
                all[0].name()
            )));
        }
        Ok(picked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Device;

    #[test]
    fn a_card_with_its_own_memory_is_stronger_and_none_is_taken_twice() {
        let kinds = [
            ("cpu", 0, 1, (true, 900)),
            ("gpu", 1, 1, (false, 500)),
            ("gpu", 2, 2, (true, 90)),
            ("gpu", 3, 2, (true, 100)),
            ("gpu", 3, 2, (true, 100)),
        ];
        let found = |(number, (kind, platform, vendor, strength))| Found {
            device: Device {
                number,
                name: String::new(),
                kind,
                memory_bytes: 0,
                driver: String::new(),
                address: None,
            },
            handle: opencl3::device::Device::new(std::ptr::null_mut()),
            platform,
            vendor,
            strength,
            largest_buffer: 0,
        };
        let all = Vec::from_iter(kinds.into_iter().enumerate().map(found));
        let numbers = |devices: Devices| {
            Vec::from_iter(devices.pick(&all).unwrap().iter().map(|it| it.device.number))
        };
        assert_eq!(numbers(Devices::strongest_gpu()), [3]);
        assert_eq!(numbers(Devices::all_gpus()), [1, 3, 4]);
        assert_eq!(numbers(Devices::numbered([0, 2, 0])), [0, 2, 0]);
        assert!(
            Devices::all_gpus().pick(&all[..1]).is_err()
                && Devices::numbered([]).pick(&all).is_err()
        );
    }
}
