//! Finding the devices that OpenCL has.

use std::sync::{Mutex, OnceLock};

use opencl3::device::{
    CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device as Handle,
};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::get_platforms;

use super::address;
use crate::engine::DeviceName;
use crate::error::Error;

pub(super) const WHAT_TO_INSTALL: &str = "install your GPU's OpenCL driver: NVIDIA's own driver, AMD's rocm-opencl-runtime, \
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
    /// Whether it has memory of its own, and then its compute units times their clock.
    pub(super) strength: (bool, u64),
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
        let speed =
            u64::from(handle.max_compute_units()?) * u64::from(handle.max_clock_frequency()?);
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
            strength: (!handle.host_unified_memory().unwrap_or(false), speed),
            largest_buffer: handle.max_mem_alloc_size()?,
        })
    }

    pub(super) fn name(&self) -> DeviceName {
        let Device { number, name, kind, driver, address, .. } = self.device.clone();
        DeviceName { number, name, kind, driver, address }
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
    Ok(find()?.into_iter().map(|found| found.device).collect())
}

/// Call it before loading OpenCL.
pub(super) fn check_process() -> Result<(), Error> {
    static LOADED_BY: OnceLock<u32> = OnceLock::new();
    const FORKED: &str = "this process was forked after OpenCL was loaded, and no driver survives that; \
        start a fresh process instead, as Python's 'spawn' does";
    let is_same = *LOADED_BY.get_or_init(std::process::id) == std::process::id();
    is_same.then_some(()).ok_or_else(|| Error::NoDevice { cause: FORKED.to_owned() })
}

pub(super) fn find() -> Result<Vec<Found>, Error> {
    // Some drivers give a second thread no device while the first still wakes them.
    static LISTING: Mutex<()> = Mutex::new(());

    let missing = |cause: String| Err(Error::NoDevice { cause });
    check_process()?;
    let _alone = LISTING.lock();
    let platforms = match get_platforms() {
        Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)) => {
            return missing(format!(
                "there is no OpenCL library; install its loader, such as Debian's ocl-icd-libopencl1, and {WHAT_TO_INSTALL}"
            ));
        }
        platforms => platforms.unwrap_or_default(),
    };
    let mut all = Vec::new();
    // One broken platform or device must not hide the rest.
    for (place, platform) in platforms.iter().enumerate() {
        let name = platform.name().unwrap_or_default();
        for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            all.extend(Found::new(Handle::new(id), all.len(), (place, &name)));
        }
    }
    if all.is_empty() {
        missing(format!("OpenCL has no device; {WHAT_TO_INSTALL}"))
    } else {
        Ok(all)
    }
}
