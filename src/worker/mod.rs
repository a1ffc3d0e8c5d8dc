//! The ways to count a plan's units, behind one interface.
//!
//! A plan says what a unit is. A *worker* says how to count it: in what pieces, how many in a row,
//! and in how much memory. The fast search and the plain search are here, and `device` has the third.

mod fast;
mod fit;
mod per_thread;
mod plain;
mod stint;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

pub(crate) use self::fast::Fast;
pub(crate) use self::fit::{Fit, Threads};
#[cfg(feature = "gpu")]
pub(crate) use self::per_thread::PerThread;
pub(crate) use self::plain::Plain;
pub(crate) use self::stint::Stint;
#[cfg(feature = "gpu")]
pub(crate) use self::stint::count_in_step;
use crate::error::Error;
use crate::method::{Piece, Plan};
use crate::search::{CancelToken, SimdLevel, Stopped};

/// Counts the units of one plan. Its methods are called on the threads of a rayon pool.
pub(crate) trait Worker: Send + Sync {
    fn profile(&self) -> Profile;

    /// What a stint that starts at this unit may be.
    fn stint(&self, first: u64) -> Stint;

    /// Smaller pieces with the same sum, or `None` if this one is to be counted whole.
    fn split(&self, piece: &Piece) -> Option<Vec<Piece>>;

    /// Counts a stint, and gives each unit as soon as it is finished.
    fn count(&self, units: &[u64], stop: &CancelToken, give: Give<'_>) -> Result<(), Halt>;

    /// Fails unless it still counts right on this thread. Only a device has a self-test.
    fn test(&self, _stop: &CancelToken) -> Result<(), Halt> {
        Ok(())
    }

    /// Estimates the seconds of a piece that does not split.
    fn probe(&self, piece: &Piece, probe: Probe, stop: &CancelToken) -> Result<f64, Halt>;
}

/// Takes a finished unit, and may end the stint.
pub(crate) type Give<'a> = &'a dyn Fn(Finished) -> Result<(), Halt>;

/// A way to choose devices.
pub(crate) trait DeviceSource {
    /// At least one. None is opened yet.
    fn choose(&self, plan: &Arc<Plan>) -> Result<Vec<Candidate>, Error>;
}

/// A device that was chosen.
pub(crate) struct Candidate {
    pub(crate) name: DeviceName,
    /// Makes it a worker, if it passes its self-test.
    pub(crate) open: Box<dyn FnOnce() -> Result<Box<dyn Worker>, Error>>,
}

/// What a worker is, and what it takes.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub(crate) search: Search,
    pub(crate) threads: usize,
    /// So many of its threads take stints. The others steal pieces of those.
    pub(crate) stints_at_once: usize,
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

/// A counted unit.
#[derive(Clone, Debug)]
pub(crate) struct Finished {
    pub(crate) unit: u64,
    pub(crate) subtotal: u128,
    pub(crate) during: Range<Instant>,
}

/// Which random part of a piece's work to time, and in what state.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub(crate) seed: u64,
    /// Whether the thread would just have counted the unit before.
    pub(crate) is_warm: bool,
    /// Whether there is time to count all of it.
    pub(crate) is_whole: bool,
}

/// Why a worker gave up on a stint.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    /// It can count no more.
    Failed(Error),
}

impl From<Stopped> for Halt {
    fn from(Stopped: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) fn pieces<T>(parts: impl IntoIterator<Item = T>, kind: fn(T) -> Piece) -> Vec<Piece> {
    parts.into_iter().map(kind).collect()
}
