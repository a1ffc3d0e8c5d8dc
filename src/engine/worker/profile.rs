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

/// How messages and records speak of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DeviceName {
    pub(crate) number: usize,
    pub(crate) name: String,
    pub(crate) kind: &'static str,
    pub(crate) driver: String,
    pub(crate) address: Option<String>,
}

impl fmt::Display for DeviceName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "device {} ({})", self.number, self.name)
    }
}
