//! Recounting saved units with the plain search, which shares no kernel with the fast one.

use std::collections::BTreeSet;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::format::{Entry, Record, RunId, RunInfo};
use super::ledger::Counted;
use super::{Checkpoints, Ledger, Shard};
use crate::run::{Engine, Finished, Forecast, Watcher, random_seed};
use crate::{CancelToken, Error, Progress};

const DEFAULT_SAMPLE: u64 = 100;

/// Sets up a recount of a random sample of units, and of every unit on which runs disagree.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("q12.ckpt");
/// nqueens::Counter::new(12).checkpoint(&path).run()?;
/// let report = nqueens::Checkpoints::read([&path])?.audit().sample(30).seed(1).run()?;
/// assert!(report.corrections.is_empty());
/// assert!(report.bad_share_bound.unwrap() < 0.1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "an audit does nothing until it is run"]
pub struct Audit<'a> {
    checkpoints: &'a mut Checkpoints,
    sample: Option<u64>,
    seed: u64,
    units: Vec<u64>,
    threads: Option<usize>,
    watcher: Watcher<'a>,
}

/// What an [`Audit`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditReport {
    /// The seed of the sample.
    pub seed: u64,
    /// The units in the random sample.
    pub sampled: u64,
    /// The units that were recounted: those, the disputed ones and the ones asked for.
    pub recounted: u64,
    /// The units that have a subtotal in the files.
    pub saved: u64,
    /// The subtotals that were wrong, by unit.
    pub corrections: Vec<Correction>,
    /// With 95% confidence, at most this share of the saved units is wrong, besides those
    /// corrected. `None` if there was no sample, or if it turned up a fault that may be in
    /// other units too.
    pub bad_share_bound: Option<f64>,
}

/// A saved subtotal that differs from its recount.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Correction {
    /// The unit's number, from 0.
    pub unit: u64,
    /// What the file says.
    pub saved: u128,
    /// What the plain search says.
    pub recounted: u128,
    /// The id of the run that saved it.
    pub run: String,
}

impl<'a> Audit<'a> {
    pub(super) fn new(checkpoints: &'a mut Checkpoints) -> Self {
        Self {
            checkpoints,
            sample: None,
            seed: random_seed(),
            units: Vec::new(),
            threads: None,
            watcher: Watcher::default(),
        }
    }

    /// How many units to draw. The default is 100, or none if a [`unit`](Self::unit) is named.
    pub fn sample(self, units: u64) -> Self {
        Self { sample: Some(units), ..self }
    }

    /// The same seed draws the same sample from the same units. The default is random.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Also recounts this unit.
    pub fn unit(mut self, unit: u64) -> Self {
        self.units.push(unit);
        self
    }

    /// As [`Counter::threads`](crate::Counter::threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress).
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.watcher.on_progress = Some(Box::new(callback));
        self
    }

    /// As [`Counter::cancel_token`](crate::Counter::cancel_token).
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.watcher.cancel = token;
        self
    }

    /// Recounts, and puts the results in place of any wrong subtotals.
    ///
    /// # Errors
    ///
    /// If a named unit has no subtotal, a setting is impossible, or the audit is cancelled.
    pub fn run(mut self) -> Result<AuditReport, Error> {
        let (plan, engine) = (self.checkpoints.plan()?, Engine::new(self.threads, None)?);
        let ledger = &self.checkpoints.ledger;
        let saved: Vec<u64> = ledger.all_counted().map(Counted::unit).collect();
        if let Some(&unit) = self.units.iter().find(|unit| saved.binary_search(unit).is_err()) {
            return Err(Error::UnitNotSaved { unit });
        }
        let size = self.sample.unwrap_or(if self.units.is_empty() { DEFAULT_SAMPLE } else { 0 });
        let (sample, disputed) = (draw(saved.clone(), size, self.seed), ledger.disputed());
        let units: Vec<u64> = BTreeSet::from_iter([&sample[..], &disputed, &self.units].concat())
            .into_iter()
            .collect();

        let (mut forecast, mut recounts) =
            (Forecast::new(plan, &units, engine.threads()), Vec::new());
        engine.recount(plan, &units, |finished| {
            forecast.add(&finished);
            recounts.extend(finished);
            self.watcher.report(forecast.progress())
        });
        if recounts.len() < units.len() {
            return Err(Error::Cancelled);
        }

        let corrections = correct(&mut self.checkpoints.ledger, recounts, engine.threads());
        let is_news = |correction: &Correction| disputed.binary_search(&correction.unit).is_err();
        let bad_share_bound = if units.len() == saved.len() {
            Some(0.0)
        } else if sample.is_empty() || corrections.iter().any(is_news) {
            None
        } else {
            // The share at which so many draws would all miss only one time in twenty.
            Some(1.0 - 0.05f64.powf(1.0 / sample.len() as f64))
        };
        let (sampled, recounted, saved) =
            (sample.len() as u64, units.len() as u64, saved.len() as u64);
        Ok(AuditReport { seed: self.seed, sampled, recounted, saved, corrections, bad_share_bound })
    }
}

/// The first steps of a Fisher–Yates shuffle. It is written out so that a seed keeps its meaning.
fn draw(mut units: Vec<u64>, size: u64, seed: u64) -> Vec<u64> {
    let (mut random, size) = (Pcg64::seed_from_u64(seed), size.min(units.len() as u64) as usize);
    for drawn in 0..size {
        let offset = random.next_u64() % (units.len() - drawn) as u64;
        units.swap(drawn, drawn + offset as usize);
    }
    units.truncate(size);
    units
}

/// Adds the recounts as a run of their own, and voids each entry that differs from one.
fn correct(ledger: &mut Ledger, mut recounts: Vec<Finished>, threads: usize) -> Vec<Correction> {
    let (audit, info) = (
        RunId::new(),
        RunInfo { search: "plain".to_owned(), threads, shard: Shard::WHOLE, skipped: 0 },
    );
    let (mut records, mut corrections) =
        (vec![Record::Run { run: audit, details: info.to_string() }], Vec::new());
    recounts.sort_by_key(|recount| recount.unit);
    for Finished { unit, subtotal, .. } in recounts {
        for &entry in ledger
            .counted(unit..unit + 1)
            .flat_map(|Counted(entries)| entries)
            .filter(|entry| entry.subtotal != subtotal)
        {
            corrections.push(Correction {
                unit,
                saved: entry.subtotal,
                recounted: subtotal,
                run: entry.run.to_string(),
            });
            records.push(Record::Void { entry, audit });
        }
        records.push(Record::Unit(Entry { unit, subtotal, run: audit }, Duration::ZERO));
    }
    for record in records.into_iter().chain([Record::Stop(audit, Duration::ZERO)]) {
        ledger.add(record);
    }
    ledger.settle();
    corrections
}
