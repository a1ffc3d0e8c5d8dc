//! Making an engine of the hardware that a job may use, and may trust.

use std::sync::Arc;

use super::settings::Settings;
use crate::checkpoint::{Notice, Ruling, RunInfo};
use crate::error::Error;
use crate::machine::{Memory, usable_cpus};
use crate::method::Plan;
use crate::run::Engine;
use crate::worker::{Candidate, Fast, Fit, Search, Threads, Worker};

/// If every device was caught, the CPU takes over a rest of at most this many seconds, by the model.
/// More could waste days of a machine that was rented for its GPUs.
const LONGEST_TAKEOVER: f64 = 3600.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kernels {
    Plain,
    /// The CPU's fast ones.
    Cpu,
    /// Those of the devices that were asked for, or else the CPU's.
    Chosen,
    /// The same, and the CPU checks any devices meanwhile.
    Checked,
}

pub(super) struct Hardware {
    pub(super) plan: Arc<Plan>,
    threads: Threads,
    /// As they were before the job took any memory.
    limits: Vec<Memory>,
    /// The length of all the checkpoints that the job holds.
    pub(super) file_bytes: u64,
    has_told_of_memory: bool,
    /// The run that a device would have made, had it not failed its first self-test.
    pub(super) caught: Option<RunInfo>,
}

impl Hardware {
    /// It refuses at once if not even the CPU's threads fit beside checkpoints of `file_bytes`.
    pub(super) fn new(
        settings: &Settings<'_>,
        plan: &Arc<Plan>,
        file_bytes: u64,
    ) -> Result<Self, Error> {
        let hardware = Self {
            plan: Arc::clone(plan),
            threads: settings.threads.unwrap_or_else(|| Threads::UpTo(usable_cpus())),
            limits: Memory::limits(settings.memory),
            file_bytes,
            has_told_of_memory: false,
            caught: None,
        };
        hardware.expect_room(0).map(|()| hardware)
    }

    /// The same, with checkpoints of `more_bytes`.
    pub(super) fn expect_room(&self, more_bytes: u64) -> Result<(), Error> {
        let bytes = Fit::bytes_for_files(&self.plan, self.file_bytes + more_bytes);
        Fit::within(&self.plan, self.threads, &self.limits, bytes).map(drop)
    }

    /// An engine for these `units`, without the devices that the `ruling` has caught.
    pub(super) fn engine(
        &mut self,
        settings: &mut Settings<'_>,
        kernels: Kernels,
        (ruling, units): (&Ruling, &[u64]),
    ) -> Result<Engine, Error> {
        let cards = match kernels {
            Kernels::Plain | Kernels::Cpu => Vec::new(),
            Kernels::Chosen | Kernels::Checked => self.open_devices(settings, ruling, units)?,
        };
        let plan = &Arc::clone(&self.plan);
        if kernels == Kernels::Chosen && !cards.is_empty() {
            return Engine::new(plan, cards, None);
        }
        // The plain search takes little, but a unit on which it differs is also counted fast.
        let fit = self.fit(settings, &cards)?;
        match kernels {
            Kernels::Plain => Engine::plain(plan, fit.threads),
            _ if cards.is_empty() => Engine::fast(plan, fit, settings.simd),
            _ => Engine::new(plan, cards, Some(Fast::new(plan, fit, settings.simd)?)),
        }
    }

    fn open_devices(
        &mut self,
        settings: &mut Settings<'_>,
        ruling: &Ruling,
        units: &[u64],
    ) -> Result<Vec<Box<dyn Worker>>, Error> {
        let Some(devices) = &settings.devices else { return Ok(Vec::new()) };
        let info = |device: &Candidate| RunInfo::new(&Search::Device(device.name.clone()), 0);
        let (caught, sound): (Vec<Candidate>, Vec<Candidate>) = devices
            .choose(&self.plan)?
            .into_iter()
            .partition(|device| ruling.distrusts(&info(device)));
        if let ([first, ..], []) = (&caught[..], &sound[..])
            && self.plan.total_cost(units.iter().copied())
                > LONGEST_TAKEOVER * self.threads.most() as f64
        {
            return Err(Error::DeviceCaught { device: first.name.to_string() });
        }
        settings
            .tell(caught.iter().map(|device| Notice::LeftOut { device: device.name.to_string() }));
        settings.tell(sound.is_empty().then_some(Notice::CpuTakesOver));
        let open = |device: Candidate| {
            let info = info(&device);
            (device.open)()
                .inspect_err(|error| self.caught = error.is_wrong_result().then_some(info))
        };
        sound.into_iter().map(open).collect()
    }

    /// The CPU's threads, beside the devices that they are to check.
    fn fit(
        &mut self,
        settings: &mut Settings<'_>,
        cards: &[Box<dyn Worker>],
    ) -> Result<Fit, Error> {
        let (plan, wanted) = match self.threads {
            // A device must not wait for a CPU.
            Threads::UpTo(cpus) if cpus > 1 => {
                (&self.plan, Threads::UpTo(cpus.saturating_sub(cards.len()).max(1)))
            }
            threads => (&self.plan, threads),
        };
        let card_bytes: u64 = cards.iter().map(|card| card.profile().bytes).sum();
        let fit = Fit::within(
            plan,
            wanted,
            &self.limits,
            Fit::bytes_for_files(plan, self.file_bytes) + card_bytes,
        )?;
        if std::mem::replace(&mut self.has_told_of_memory, true) {
            return Ok(fit);
        }
        if fit.threads < wanted.most() {
            settings.tell([Notice::FewerThreads { threads: fit.threads, wanted: wanted.most() }]);
        } else if fit.bytes_per_thread() < Fit::roomy(plan, 1).bytes_per_thread() {
            settings.tell([Notice::SmallerPieces { bytes: fit.bytes() }]);
        }
        Ok(fit)
    }
}
