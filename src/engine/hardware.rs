//! The hardware that some work may use, and the engines that are made of it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{DeviceName, Engine, Fast, Fit, Threads, Worker};
use crate::error::Error;
use crate::machine::{Memory, default_threads};
use crate::method::Plan;
use crate::search::SimdLevel;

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

/// What an engine counts with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kernels {
    Plain,
    /// The CPU's fast ones.
    Cpu,
    /// Those of the devices, or else the CPU's.
    Chosen,
    /// The same, and the CPU checks any devices meanwhile.
    Checked,
}

/// What the caller has asked for. Whatever is `None` takes its default.
#[derive(Default)]
pub(crate) struct Hardware {
    pub(crate) threads: Option<Threads>,
    pub(crate) memory: Option<u64>,
    pub(crate) simd: Option<SimdLevel>,
    pub(crate) devices: Option<Box<dyn DeviceSource>>,
    /// As they were at the first fit, before the work took any memory.
    limits: OnceCell<Vec<Memory>>,
}

impl Hardware {
    pub(crate) fn threads(&self) -> Result<Threads, Error> {
        self.threads.map_or_else(|| default_threads().map(Threads::UpTo), Ok)
    }

    /// The CPU's threads and their memory, beside the `devices` and `other_bytes`.
    pub(crate) fn fit(
        &self,
        plan: &Plan,
        devices: &[Box<dyn Worker>],
        other_bytes: u64,
    ) -> Result<Fit, Error> {
        let wanted = match self.threads()? {
            // A device must not wait for a CPU.
            Threads::UpTo(cpus) if cpus > 1 => {
                Threads::UpTo(cpus.saturating_sub(devices.len()).max(1))
            }
            threads => threads,
        };
        let device_bytes: u64 = devices.iter().map(|device| device.profile().bytes).sum();
        let limits = self.limits.get_or_init(|| Memory::limits(self.memory));
        Fit::within(plan, wanted, limits, other_bytes + device_bytes)
    }

    /// The devices that these `kernels` would run on.
    pub(crate) fn candidates(
        &self,
        plan: &Arc<Plan>,
        kernels: Kernels,
    ) -> Result<Vec<Candidate>, Error> {
        match (&self.devices, kernels) {
            (Some(devices), Kernels::Chosen | Kernels::Checked) => devices.choose(plan),
            _ => Ok(Vec::new()),
        }
    }

    /// An engine of the `devices` that were opened, and of the CPU. It also gives the CPU's fit, if that has a part.
    pub(crate) fn engine(
        &self,
        plan: &Arc<Plan>,
        kernels: Kernels,
        devices: Vec<Box<dyn Worker>>,
        other_bytes: u64,
    ) -> Result<(Engine, Option<Fit>), Error> {
        if kernels == Kernels::Chosen && !devices.is_empty() {
            return Ok((Engine::new(plan, devices, None)?, None));
        }
        // The plain search takes little, but a unit on which it differs is also counted fast.
        let fit = self.fit(plan, &devices, other_bytes)?;
        let engine = match kernels {
            Kernels::Plain => Engine::plain(plan, fit.threads),
            _ if devices.is_empty() => Engine::fast(plan, fit, self.simd),
            _ => Engine::new(plan, devices, Some(Fast::new(plan, fit, self.simd)?)),
        };
        Ok((engine?, Some(fit)))
    }
}
