//! What an engine's owner asks of devices, whatever drives them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::{DeviceName, Worker};
use crate::error::Error;
use crate::method::Plan;

/// Is called many times a second while devices are prepared, with any news for the user. It breaks to stop that.
pub(crate) type Tick<'a> = &'a mut dyn FnMut(Option<String>) -> ControlFlow<()>;

/// A way to choose devices.
pub(crate) trait DeviceSource {
    /// At least one. None is opened yet.
    fn choose(&self, tick: Tick<'_>) -> Result<Choice, Error>;
}

#[derive(Default)]
pub(crate) struct Choice {
    pub(crate) candidates: Vec<Candidate>,
    /// Whether only the first that can be opened is wanted.
    pub(crate) takes_one: bool,
}

type Open = dyn Fn(&Demand<'_>, Tick<'_>) -> Result<Box<dyn Worker>, Error>;

/// A device that was chosen.
pub(crate) struct Candidate {
    pub(crate) name: DeviceName,
    /// Makes it a worker, if it passes its self-test.
    pub(crate) open: Box<Open>,
}

/// What a device is opened for.
#[cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only OpenCL's devices read it"))]
pub(crate) struct Demand<'a> {
    pub(crate) plan: &'a Arc<Plan>,
    pub(crate) purpose: Purpose<'a>,
    /// The most that all the devices may take of the host's memory.
    pub(crate) host_bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only OpenCL's devices are scored"))]
pub(crate) enum Purpose<'a> {
    /// It first tunes itself on these units, if they would take long.
    Count { units: &'a [u64], time_limit: Option<Duration> },
    /// It tunes itself on these, however few.
    Score { units: &'a [u64] },
    /// It only takes settings that were found before.
    Sample,
    /// The same, and it fills its memory.
    Stress,
}
