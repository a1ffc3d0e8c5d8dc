//! Making an engine of the hardware that a job may use, and may trust.

use super::open::Job;
use super::recorder::run_info;
use crate::checkpoint::{Notice, RunInfo, Shard, Trust};
use crate::engine::{Candidate, Engine, Fit, Kernels, Search, Worker};
use crate::error::Error;

/// If every device was caught, the CPU takes over a rest of at most this many seconds, by the model.
/// More could waste days of a machine that was rented for its GPUs.
const LONGEST_TAKEOVER: f64 = 3600.0;

impl Job<'_> {
    /// An engine for these `units`, without the devices that were caught in an error.
    pub(super) fn engine(
        &mut self,
        kernels: Kernels,
        trust: &Trust,
        units: &[u64],
    ) -> Result<Engine, Error> {
        let candidates = self.settings.hardware.candidates(&self.plan, kernels)?;
        let sound = self.leave_out_caught(candidates, trust, units)?;
        let devices = sound
            .into_iter()
            .map(|device| self.open_device(device, trust))
            .collect::<Result<_, Error>>()?;
        let (engine, fit) =
            self.settings.hardware.engine(&self.plan, kernels, devices, self.bytes_for_files())?;
        fit.into_iter().for_each(|fit| self.tell_of_memory(fit));
        Ok(engine)
    }

    fn leave_out_caught(
        &mut self,
        candidates: Vec<Candidate>,
        trust: &Trust,
        units: &[u64],
    ) -> Result<Vec<Candidate>, Error> {
        let (caught, sound): (Vec<Candidate>, Vec<Candidate>) =
            candidates.into_iter().partition(|device| trust.distrusts(&first_run(device)));
        let Some(first) = caught.first() else { return Ok(sound) };
        let threads = self.settings.hardware.threads()?.most() as f64;
        if sound.is_empty()
            && self.plan.total_cost(units.iter().copied()) > LONGEST_TAKEOVER * threads
        {
            return Err(Error::DeviceCaught { device: first.name.to_string() });
        }
        self.settings
            .tell(caught.iter().map(|device| Notice::LeftOut { device: device.name.to_string() }));
        self.settings.tell(sound.is_empty().then_some(Notice::CpuTakesOver));
        Ok(sound)
    }

    /// A device that fails its self-test is recorded as caught, unless this is a new count, where it
    /// can have done no work yet.
    fn open_device(&mut self, device: Candidate, trust: &Trust) -> Result<Box<dyn Worker>, Error> {
        let shard = self.saver.records().header.shard;
        let is_new =
            trust.records().runs.is_empty() && shard == Shard::WHOLE && self.folder().is_none();
        let info = RunInfo {
            shard: Some(shard),
            label: self.settings.label.clone(),
            ..first_run(&device)
        };
        (device.open)().inspect_err(|error| {
            if error.is_wrong_result() && !is_new {
                self.saver.record_fault(&info);
                self.settings.tell(self.saver.notices());
            }
        })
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
