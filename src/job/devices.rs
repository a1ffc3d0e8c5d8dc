//! Making an engine of the hardware that a job may use, and may trust.

use std::ops::ControlFlow;

use super::open::{Job, Mode};
use super::recorder::run_info;
use super::settings::Settings;
use crate::checkpoint::{Notice, RunInfo, Shard, Trust};
use crate::engine::{Candidate, Engine, Fit, Kernels, Progress, Purpose, Search, Worker};
use crate::error::Error;

/// If every device was caught, the CPU takes over a rest of at most this many seconds, by the model.
/// More could waste days of a machine that was rented for its GPUs.
const LONGEST_TAKEOVER: f64 = 3600.0;

impl Job<'_> {
    /// An engine for these `units`, without the devices that were caught in an error. The job has
    /// `done` some of its `total` units.
    pub(super) fn engine(
        &mut self,
        kernels: Kernels,
        (trust, units): (&Trust, &[u64]),
        [done, total]: [u64; 2],
    ) -> Result<Engine, Error> {
        let devices = match self.devices(kernels, (trust, units), [done, total]) {
            Err(Error::Cancelled) if self.mode == Mode::Real => return Err(self.stop(done, total)),
            devices => devices?,
        };
        let (engine, fit) =
            self.settings.hardware.engine(&self.plan, kernels, devices, self.bytes_for_files())?;
        fit.into_iter().for_each(|fit| self.tell_of_memory(fit));
        Ok(engine)
    }

    /// Opens the chosen devices. One that cannot be used is passed over, if another can.
    fn devices(
        &mut self,
        kernels: Kernels,
        (trust, units): (&Trust, &[u64]),
        [done, total]: [u64; 2],
    ) -> Result<Vec<Box<dyn Worker>>, Error> {
        let (start, earlier, other_bytes) =
            (self.start, self.resumed.unwrap_or_default(), self.bytes_for_files());
        let Settings { hardware, watcher, on_notice, time_limit, .. } = &mut self.settings;
        let (purpose, time_limit) = match self.mode {
            Mode::Real => (Purpose::Count { units, time_limit: *time_limit }, *time_limit),
            Mode::DryRun => (Purpose::Sample, None),
        };
        let mut tick = |news: Option<String>| {
            on_notice
                .iter_mut()
                .zip(news)
                .for_each(|(tell, news)| tell(&Notice::Preparing { news }));
            let elapsed = earlier.saturating_add(start.elapsed());
            watcher.report(Progress { done, total, elapsed, remaining: None })?;
            let is_late = time_limit.is_some_and(|limit| start.elapsed() >= limit);
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let choice = hardware.choose(&self.plan, kernels, &mut tick)?;
        let (mut devices, mut caught, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for device in choice.candidates {
            if choice.takes_one && !devices.is_empty() {
                break;
            } else if trust.distrusts(&first_run(&device)) {
                caught.push(device.name.to_string());
                continue;
            }
            match (device.open)(&hardware.demand(&self.plan, purpose, other_bytes), &mut tick) {
                Ok(worker) => devices.push(worker),
                Err(error @ Error::Device { .. }) => failures.push(error),
                Err(error) => {
                    if error.is_wrong_result() {
                        self.record_fault(&device, trust);
                    }
                    return Err(error);
                }
            }
        }
        let fatal = (devices.is_empty() && !failures.is_empty()).then(|| failures.remove(0));
        self.settings.tell(failures.iter().map(|it| Notice::PassedOver { reason: it.to_string() }));
        fatal.map_or(Ok(()), Err)?;
        self.tell_of_caught(caught, devices.is_empty().then_some(units))?;
        Ok(devices)
    }

    /// If no device is left, the CPU must be able to take the `rest`.
    fn tell_of_caught(&mut self, caught: Vec<String>, rest: Option<&[u64]>) -> Result<(), Error> {
        let Some(first) = caught.first() else { return Ok(()) };
        let most = LONGEST_TAKEOVER * self.settings.hardware.threads()?.most() as f64;
        if rest.is_some_and(|units| self.plan.total_cost(units.iter().copied()) > most) {
            return Err(Error::DeviceCaught { device: first.clone() });
        }
        self.settings.tell(caught.into_iter().map(|device| Notice::LeftOut { device }));
        self.settings.tell(rest.map(|_| Notice::CpuTakesOver));
        Ok(())
    }

    /// A device that fails its self-test is recorded as caught, unless this is a new count, where it
    /// can have done no work yet.
    fn record_fault(&mut self, device: &Candidate, trust: &Trust) {
        let shard = self.saver.records().header.shard;
        if !trust.records().runs.is_empty() || shard != Shard::WHOLE || self.folder().is_some() {
            let label = self.settings.label.clone();
            self.saver.record_fault(&RunInfo { shard: Some(shard), label, ..first_run(device) });
            self.settings.tell(self.saver.notices());
        }
    }

    fn tell_of_memory(&mut self, fit: Fit) {
        if std::mem::replace(&mut self.has_told_of_memory, true) {
            return;
        }
        if fit.threads < fit.wanted_threads {
            self.settings
                .tell([Notice::FewerThreads { threads: fit.threads, wanted: fit.wanted_threads }]);
        } else if fit.bytes_per_thread() < Fit::ample(&self.plan, 1).bytes_per_thread() {
            self.settings.tell([Notice::SmallerPieces { bytes: fit.bytes() }]);
        }
    }
}

/// The run that the device would make.
fn first_run(device: &Candidate) -> RunInfo {
    run_info(&Search::Device(device.name.clone()), 0)
}
