//! An engine's runs: one for each worker and one for their checker, and whose subtotal each one is.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::checkpoint::{Entry, Notice, RunId, RunInfo};
use crate::error::Error;
use crate::run::{Check, Engine};
use crate::worker::{Finished, Profile, Worker};

pub(super) struct Crew<'a> {
    engine: &'a Engine,
    /// In the order of [`infos`](Self::infos).
    pub(super) runs: Vec<RunId>,
    /// For each worker that has had something to check, whether it has had a check.
    is_checked: BTreeMap<usize, bool>,
    /// The first worker that a check has differed from, and the unit.
    difference: Option<(usize, u64)>,
}

impl<'a> Crew<'a> {
    pub(super) fn infos(engine: &Engine) -> impl Iterator<Item = RunInfo> {
        let info = |profile: &Profile| RunInfo::new(&profile.search, profile.threads);
        let checker = engine
            .checker
            .iter()
            .map(move |cpu| RunInfo { is_check: true, ..info(&cpu.profile()) });
        engine.profiles.iter().map(info).chain(checker)
    }

    pub(super) fn new(engine: &'a Engine, runs: Vec<RunId>) -> Self {
        Self { engine, runs, is_checked: BTreeMap::new(), difference: None }
    }

    pub(super) fn finished(
        &mut self,
        worker: usize,
        Finished { unit, subtotal, .. }: Finished,
    ) -> Entry {
        if self.engine.checker.is_some() && self.engine.plan.suits_devices(unit) {
            self.is_checked.entry(worker).or_insert(false);
        }
        Entry { unit, subtotal, run: self.runs[worker] }
    }

    /// What to save of a check.
    pub(super) fn checked(&mut self, Check { recount, worker, claim }: Check) -> Vec<Entry> {
        let Finished { unit, subtotal, .. } = recount;
        let recount = Entry { unit, subtotal, run: self.runs[self.runs.len() - 1] };
        self.is_checked.insert(worker, true);
        if subtotal == claim {
            return vec![recount];
        }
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

    fn name(&self, worker: usize) -> String {
        self.engine.profiles[worker].search.device().map(ToString::to_string).unwrap_or_default()
    }
}
