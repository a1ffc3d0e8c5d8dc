//! What a worker says of itself.

use std::fmt;

use crate::search::SimdLevel;

/// What a worker is, and what it takes.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub(crate) search: Search,
    pub(crate) threads: usize,
    /// How many of its threads take segments. The others steal pieces of those.
    pub(crate) segments_at_once: usize,
    /// An upper estimate of its part of the process's memory.
    pub(crate) bytes: u64,
    /// And of its device's.
    pub(crate) device_bytes: Option<u64>,
}

#[cfg(feature = "gpu")]
pub(crate) struct Account {
    /// As `NQUEENS_TUNING` takes them.
    pub(crate) settings: String,
    pub(crate) kernel_seconds: Vec<(&'static str, f64)>,
}

/// What does the counting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    Fast(SimdLevel),
    Plain,
    Device(DeviceName),
}

impl Search {
    pub(crate) fn device(&self) -> Option<&DeviceName> {
        if let Self::Device(device) = self { Some(device) } else { None }
    }
}

/// How results and messages speak of a device. It displays with its number, name and address.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceName {
    /// From 0, among those that this process can see.
    pub number: usize,
    /// As its driver gives it.
    pub name: String,
    /// `gpu`, `cpu` or `other`.
    pub kind: &'static str,
    /// Its driver's name and version.
    pub driver: String,
    /// Its UUID or its PCI address, where the driver gives one.
    pub address: Option<String>,
}

impl fmt::Display for DeviceName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = self.address.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
        write!(formatter, "device {} ({}{address})", self.number, self.name)
    }
}
