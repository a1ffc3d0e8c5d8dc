//! Finding the devices that OpenCL has.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};

use opencl3::device::{
    CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device as Handle,
};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::get_platforms;

use super::failure::Failure;
use super::guard::Guarded;
use super::tuning::Tuning;
use super::watch::watched;
use super::{address, vendor};
use crate::engine::{DeviceName, Tick};
use crate::error::Error;

const WHAT_TO_INSTALL: &str = "install your GPU's OpenCL driver: NVIDIA's own driver, AMD's rocm-opencl-runtime, \
    or Intel's intel-opencl-icd. In a container with NVIDIA's, /etc/OpenCL/vendors/nvidia.icd must hold the line \
    libnvidia-opencl.so.1. docs/gpu.md says more";

/// One of OpenCL's [`devices`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// From 0, among those that this process can see.
    pub number: usize,
    /// As its driver gives it.
    pub name: String,
    /// `gpu`, `cpu` or `other`.
    pub kind: &'static str,
    /// All its memory.
    pub memory_bytes: u64,
    /// Its driver's name and version.
    pub driver: String,
    /// Its UUID or its PCI address, where the driver gives one.
    pub address: Option<String>,
}

/// A device, with what only the library needs to know.
#[derive(Clone)]
pub(super) struct Found {
    pub(super) device: Device,
    pub(super) handle: Handle,
    pub(super) platform: usize,
    pub(super) vendor: u32,
    pub(super) pci_address: Option<String>,
    /// Whether its memory is the host's.
    pub(super) is_built_in: bool,
    pub(super) compute_units: u32,
    pub(super) megahertz: u32,
    pub(super) largest_buffer: u64,
}

impl Found {
    fn new(handle: Handle, number: usize, platform: (usize, &str)) -> Result<Self, ClError> {
        let words = |text: String| Vec::from_iter(text.split_whitespace()).join(" ");
        let kind = match handle.dev_type()? {
            kind if kind & CL_DEVICE_TYPE_CPU != 0 => "cpu",
            kind if kind & CL_DEVICE_TYPE_GPU != 0 => "gpu",
            _ => "other",
        };
        let vendor = handle.vendor_id()?;
        Ok(Self {
            device: Device {
                number,
                name: words(handle.name()?),
                kind,
                memory_bytes: handle.global_mem_size()?,
                driver: words(format!("{} {}", platform.1, handle.driver_version()?)),
                address: address::of(&handle, vendor),
            },
            handle,
            platform: platform.0,
            vendor,
            pci_address: address::pci_address(&handle),
            is_built_in: kind == "cpu" || handle.host_unified_memory().unwrap_or(false),
            compute_units: handle.max_compute_units()?,
            megahertz: handle.max_clock_frequency()?,
            largest_buffer: handle.max_mem_alloc_size()?,
        })
    }

    /// A guess that orders cards: one with its own memory comes first.
    pub(super) fn strength(&self) -> (bool, u128) {
        let width = u64::from(self.compute_units) * vendor::width_of_a_compute_unit(self.vendor);
        (!self.is_built_in, u128::from(width) * u128::from(self.megahertz))
    }

    pub(super) fn name(&self) -> DeviceName {
        let Device { number, name, kind, driver, address, .. } = self.device.clone();
        DeviceName { number, name, kind, driver, address }
    }
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) found: Vec<Found>,
    /// The names of the drivers that show no device.
    pub(super) empty_drivers: Vec<String>,
}

impl Listing {
    /// The error for a device that is `missing`, with what to do about it.
    pub(super) fn lacks(&self, missing: &str) -> Error {
        let advice = match &self.empty_drivers[..] {
            [] => WHAT_TO_INSTALL.to_owned(),
            drivers => format!(
                "the driver '{}' is installed but shows no device. Check that your user may open the card, \
                 and for Mesa's rusticl set RUSTICL_ENABLE; or else {WHAT_TO_INSTALL}",
                drivers.join("' or '")
            ),
        };
        Error::NoDevice { cause: format!("{missing}; {advice}") }
    }
}

/// Lists the devices that a count can use, and loads OpenCL to do so.
///
/// ```
/// match nqueens::devices() {
///     Ok(devices) => devices.iter().for_each(|it| println!("{} {}", it.number, it.name)),
///     Err(what_to_install) => println!("{what_to_install}"),
/// }
/// ```
///
/// # Errors
///
/// [`Error::NoDevice`] if there is none, or if this process was forked from one that had loaded OpenCL.
pub fn devices() -> Result<Vec<Device>, Error> {
    let listing = find(&Tuning::from_environment()?, &mut |_| ControlFlow::Continue(()))?;
    Ok(listing.found.into_iter().map(|found| found.device).collect())
}

/// It has at least one device.
pub(super) fn find(tuning: &Tuning, tick: Tick<'_>) -> Result<Listing, Error> {
    // It is asked first, as a forked process may find any lock taken for good.
    check_process()?;
    watched(tick, |stop, _| {
        let patience = tuning.patience(stop);
        match Guarded::start(patience, |_| Ok(())).and_then(|it| it.call(patience, |()| Ok(ask_drivers()?))) {
            Ok(listing) => Ok(listing),
            Err(Failure::Host(error)) => Err(*error),
            Err(_) => Err(Error::NoDevice {
                cause: "a driver of OpenCL's hangs when it is asked for its devices; check the cards and their drivers".to_owned(),
            }),
        }
    })
}

fn check_process() -> Result<(), Error> {
    static LOADED_BY: OnceLock<u32> = OnceLock::new();
    const FORKED: &str = "this process was forked after OpenCL was loaded, and no driver survives that; \
        start a fresh process instead, as Python's 'spawn' does";
    let is_same = *LOADED_BY.get_or_init(std::process::id) == std::process::id();
    is_same.then_some(()).ok_or_else(|| Error::NoDevice { cause: FORKED.to_owned() })
}

fn ask_drivers() -> Result<Listing, Error> {
    // Some drivers give a second thread no device while the first still wakes them.
    static LISTING: Mutex<()> = Mutex::new(());

    let missing = |cause: String| Err(Error::NoDevice { cause });
    let _alone = LISTING.lock();
    let platforms = match get_platforms() {
        Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)) => {
            return missing(format!(
                "there is no OpenCL library; install its loader, such as Debian's ocl-icd-libopencl1, and {WHAT_TO_INSTALL}"
            ));
        }
        platforms => platforms.unwrap_or_default(),
    };
    let mut listing = Listing::default();
    // One broken platform or device must not hide the rest.
    for (place, platform) in platforms.iter().enumerate() {
        let (name, all) = (platform.name().unwrap_or_default(), &mut listing.found);
        for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            all.extend(Found::new(Handle::new(id), all.len(), (place, &name)));
        }
        if all.last().is_none_or(|last| last.platform != place) {
            listing.empty_drivers.push(name);
        }
    }
    if listing.found.is_empty() { Err(listing.lacks("OpenCL has no device")) } else { Ok(listing) }
}
