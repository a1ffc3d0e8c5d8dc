//! Choosing the units that an audit recounts.

use std::collections::{BTreeMap, BTreeSet};

use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::super::Ledger;
use super::super::format::{Entry, RunId};
use crate::error::Error;

/// It depends on the counting runs alone, so that an audit's shards agree on it.
pub(super) struct Selection {
    /// The units that have a subtotal.
    pub(super) saved: u64,
    /// Uniformly random: only these bear on a bound.
    pub(super) drawn: Vec<u64>,
    pub(super) disputed: Vec<u64>,
    /// Those two kinds, the named ones, and one of each run that they miss. In order.
    pub(super) all: Vec<u64>,
}

impl Selection {
    pub(super) fn new(ledger: &Ledger, size: u64, seed: u64, named: &[u64]) -> Result<Self, Error> {
        let saved = saved_units(ledger);
        if let Some(&unit) = named.iter().find(|unit| saved.binary_search(unit).is_err()) {
            return Err(Error::UnitNotSaved { unit });
        }
        let (count, mut random) = (saved.len() as u64, Pcg64::seed_from_u64(seed));
        let (drawn, disputed) = (draw(saved, size, &mut random), ledger.disputed());
        let mut all = BTreeSet::from_iter(drawn.iter().copied());
        if !drawn.is_empty() {
            let mut by_run: BTreeMap<RunId, Vec<u64>> = BTreeMap::new();
            for entry in ledger.saved().filter(|entry| !ledger.runs[&entry.run].is_audit()) {
                by_run.entry(entry.run).or_default().push(entry.unit);
            }
            by_run.retain(|_, units| !units.iter().any(|unit| all.contains(unit)));
            all.extend(by_run.values().map(|units| units[random.random_range(0..units.len())]));
        }
        all.extend(disputed.iter().chain(named));
        Ok(Self { saved: count, drawn, disputed, all: all.into_iter().collect() })
    }
}

fn saved_units(ledger: &Ledger) -> Vec<u64> {
    let mut units: Vec<u64> = ledger.saved().map(|entry| entry.unit).collect();
    units.sort_unstable();
    units.dedup();
    units
}

/// The first steps of a Fisher–Yates shuffle. It is written out so that a seed keeps its meaning.
fn draw(mut units: Vec<u64>, size: u64, random: &mut Pcg64) -> Vec<u64> {
    let size = size.min(units.len() as u64) as usize;
    for drawn in 0..size {
        let offset = random.next_u64() % (units.len() - drawn) as u64;
        units.swap(drawn, drawn + offset as usize);
    }
    units.truncate(size);
    units
}

/// A checksum of the subtotals that stand. A bound holds only for those that it was drawn from.
pub(super) fn basis(ledger: &Ledger) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for counted in ledger.all_counted() {
        let Entry { unit, subtotal, .. } = counted.0[0];
        hasher.update(&unit.to_le_bytes());
        hasher.update(&subtotal.to_le_bytes());
    }
    hasher.finalize()
}

/// A seed that nobody chose, but that every shard finds: it comes from the runs' random ids.
pub(super) fn common_seed(ledger: &Ledger) -> u64 {
    let counting = ledger.runs.iter().filter(|(_, run)| !run.is_audit());
    let ids: String = counting.map(|(id, _)| id.to_string()).collect();
    crc32fast::hash(ids.as_bytes()).into()
}

/// The share of wrong units at which so many draws would all miss only one time in twenty.
pub(super) fn bad_share_bound(draws: u64) -> Option<f64> {
    (draws > 0).then(|| 1.0 - 0.05f64.powf(1.0 / draws as f64))
}
