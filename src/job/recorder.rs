//! Turning what an engine does into records. Each worker makes a run, and so does their checker.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::evidence;
use crate::checkpoint::{Entry, Notice, OPENCL, PLAIN, Record, Role, RunId, RunInfo, Saver, Trust};
use crate::engine::{Check, Engine, Event, Finished, Search, Worker};
use crate::error::Error;

/// What a run that starts now says of itself.
pub(super) fn run_info(search: &Search, threads: usize) -> RunInfo {
    let info = match search {
        Search::Fast(level) => RunInfo::starting(&level.to_string(), threads),
        Search::Plain => RunInfo::starting(PLAIN, threads),
        Search::Device(device) => RunInfo {
            device: Some(device.name.clone()),
            device_number: Some(device.number),
            device_kind: Some(device.kind.to_owned()),
            driver: Some(device.driver.clone()),
            address: device.address.clone(),
            // A device's threads sleep, so they add no core-hours.
            ..RunInfo::starting(OPENCL, 0)
        },
    };
    info.as_written()
}

/// An engine's runs. The checker's is the last.
pub(super) fn run_infos(engine: &Engine) -> impl Iterator<Item = RunInfo> {
    let checker = engine.checker.as_ref().map(Worker::profile);
    let check = checker.map(|it| RunInfo { role: Role::Check, ..run_info(&it.search, it.threads) });
    engine.profiles.iter().map(|it| run_info(&it.search, it.threads)).chain(check)
}

pub(super) struct Recorder<'a> {
    engine: &'a Engine,
    /// In the order of [`run_infos`].
    runs: Vec<RunId>,
    /// If the units are recounts, what they are compared with.
    earlier: Option<&'a Trust>,
    pub(super) finished: u64,
    pub(super) faults: Vec<Record>,
    /// Whether records that tell of an error are yet to be secured.
    pub(super) has_errors: bool,
    pub(super) notices: Vec<Notice>,
    /// For each worker that has had something to check, whether it has had a check.
    is_checked: BTreeMap<usize, bool>,
    lost: Vec<usize>,
    /// The first worker that a check has differed from, and the unit.
    difference: Option<(usize, u64)>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(engine: &'a Engine, runs: Vec<RunId>, earlier: Option<&'a Trust>) -> Self {
        Self {
            engine,
            runs,
            earlier,
            finished: 0,
            faults: Vec::new(),
            has_errors: false,
            notices: Vec::new(),
            is_checked: BTreeMap::new(),
            lost: Vec::new(),
            difference: None,
        }
    }

    /// What to save of an event.
    pub(super) fn records(
        &mut self,
        event: Event,
        saver: &mut Saver,
        elapsed: Duration,
    ) -> Vec<Record> {
        match event {
            Event::Provisional(_) => Vec::new(),
            Event::Finished { worker, unit } => self.finished(worker, &unit, elapsed),
            Event::Checked(check) => {
                self.checked(check).into_iter().map(|entry| Record::Unit(entry, elapsed)).collect()
            }
            Event::Lost { worker, error } => {
                self.lost.push(worker);
                self.notices.push(Notice::DeviceLost { reason: error.to_string() });
                vec![saver.end_early(self.runs[worker], elapsed)]
            }
            Event::Caught { worker } => {
                let fault = Record::Fault(self.runs[worker]);
                self.has_errors = true;
                self.faults.push(fault.clone());
                vec![fault]
            }
        }
    }

    fn finished(&mut self, worker: usize, unit: &Finished, elapsed: Duration) -> Vec<Record> {
        if self.engine.checker.is_some() && self.engine.plan.suits_devices(unit.unit) {
            self.is_checked.entry(worker).or_insert(false);
        }
        let entry = Entry { unit: unit.unit, subtotal: unit.subtotal, run: self.runs[worker] };
        let rivals = self.earlier.map_or(Vec::new(), |trust| evidence::rivals(trust, entry));
        let is_plain = self.engine.profiles[worker].search == Search::Plain;
        self.finished += 1;
        self.has_errors |= !rivals.is_empty();
        [evidence::objections(entry, is_plain, &rivals), vec![Record::Unit(entry, elapsed)]]
            .concat()
    }

    fn checked(&mut self, Check { recount, worker, claim }: Check) -> Vec<Entry> {
        let Finished { unit, subtotal, .. } = recount;
        let recount = Entry { unit, subtotal, run: self.runs[self.runs.len() - 1] };
        self.is_checked.insert(worker, true);
        if subtotal == claim {
            return vec![recount];
        }
        self.has_errors = true;
        self.difference.get_or_insert((worker, unit));
        // Both sides twice, so that one lost line cannot hide the difference. The claim may still be
        // provisional, so it comes second, and no kill can leave it alone.
        [recount, Entry { unit, subtotal: claim, run: self.runs[worker] }].repeat(2)
    }

    pub(super) fn differs(&self) -> bool {
        self.difference.is_some()
    }

    /// `checkpoint` holds both sides.
    pub(super) fn difference(&self, checkpoint: Option<PathBuf>) -> Result<(), Error> {
        let Some((worker, unit)) = self.difference else { return Ok(()) };
        Err(Error::DeviceDiffers {
            device: self.name(worker),
            unit,
            run: self.runs[worker].to_string(),
            checkpoint,
        })
    }

    pub(super) fn unchecked(&self) -> impl Iterator<Item = Notice> {
        let workers = self.is_checked.iter().filter(|&(_, &is_checked)| !is_checked);
        workers.map(|(&worker, _)| Notice::Unchecked { device: self.name(worker) })
    }

    /// Names the devices that did not answer after a stop.
    pub(super) fn hung(&self) -> Vec<Notice> {
        let workers = self.engine.hung().filter(|worker| !self.lost.contains(worker));
        workers.map(|worker| Notice::DeviceSilent { device: self.name(worker) }).collect()
    }

    fn name(&self, worker: usize) -> String {
        self.engine.profiles[worker].search.device().map(ToString::to_string).unwrap_or_default()
    }
}
