//! The hardware that some work may use, and the engines that are made of it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::devices::{Choice, Demand, DeviceSource, Purpose, Tick};
use super::{Engine, Fast, Fit, Threads, Worker};
use crate::error::Error;
use crate::machine::{Memory, default_threads};
use crate::method::Plan;
use crate::search::SimdLevel;

/// Built-in devices get this share of the memory that the CPU can spare. With more, few threads could check them.
const SHARE_FOR_DEVICES: f64 = 0.8;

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
        Fit::within(plan, wanted, self.limits(), other_bytes + device_bytes)
    }

    fn limits(&self) -> &[Memory] {
        self.limits.get_or_init(|| Memory::limits(self.memory))
    }

    /// What to open devices with, so that they leave room for the CPU's threads and `other_bytes`.
    pub(crate) fn demand<'a>(
        &self,
        plan: &'a Arc<Plan>,
        purpose: Purpose<'a>,
        other_bytes: u64,
    ) -> Demand<'a> {
        let threads = if let Some(Threads::Exactly(threads)) = self.threads { threads } else { 1 };
        let needed = Fit::least(plan, threads).bytes() + other_bytes;
        let spare = |limit: &Memory| limit.bytes.saturating_sub(needed + limit.overhead(threads));
        let spare = self.limits().iter().map(spare).min().unwrap_or(u64::MAX);
        Demand { plan, purpose, host_bytes: (SHARE_FOR_DEVICES * spare as f64) as u64 }
    }

    /// The devices that these `kernels` would run on.
    pub(crate) fn choose(
        &self,
        plan: &Plan,
        kernels: Kernels,
        tick: Tick<'_>,
    ) -> Result<Choice, Error> {
        match (&self.devices, kernels) {
            (Some(devices), Kernels::Chosen | Kernels::Checked) => {
                plan.layout().ok_or(Error::DeviceNeedsCheckerboard)?;
                devices.choose(tick)
            }
            _ => Ok(Choice::default()),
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
