//! Choosing the units that an audit recounts.

use std::collections::{BTreeMap, BTreeSet};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::checkpoint::record::RunId;
use crate::checkpoint::{Ruling, Standing};
use crate::error::Error;

/// It depends on the counting runs alone, so that an audit's shards agree on it.
pub(super) struct Selection {
    /// The units that have a subtotal.
    pub(super) saved: u64,
    /// Uniformly random: only these bear on a bound.
    pub(super) drawn: Vec<u64>,
    /// Those, the disputed ones, the named ones, and one of each run that they miss. In order.
    pub(super) all: Vec<u64>,
}

impl Selection {
    pub(super) fn new(ruling: &Ruling, size: u64, seed: u64, named: &[u64]) -> Result<Self, Error> {
        let saved = Vec::from_iter(ruling.all_counted().map(|counted| counted.unit));
        if let Some(&unit) = named.iter().find(|unit| saved.binary_search(unit).is_err()) {
            return Err(Error::UnitNotSaved { unit });
        }
        let (count, mut random) = (saved.len() as u64, Pcg64::seed_from_u64(seed));
        let drawn = draw(saved, size, &mut random);
        let mut all = BTreeSet::from_iter(drawn.iter().copied());
        if !drawn.is_empty() {
            let mut by_run: BTreeMap<RunId, Vec<u64>> = BTreeMap::new();
            for entry in &ruling.records().entries {
                if !ruling.is_wrong(entry) && !ruling.info(entry.run).is_audit() {
                    by_run.entry(entry.run).or_default().push(entry.unit);
                }
            }
            by_run.retain(|_, units| !units.iter().any(|unit| all.contains(unit)));
            all.extend(by_run.values().map(|units| units[below(units.len(), &mut random)]));
        }
        all.extend(ruling.units_that_are(Standing::Disputed).chain(named.iter().copied()));
        Ok(Self { saved: count, drawn, all: all.into_iter().collect() })
    }
}

/// Canon's method, written out since a feature of `rand`, which any crate can turn on, changes its draws.
fn below(limit: usize, random: &mut Pcg64) -> usize {
    let mut scaled = || u64::from(random.next_u32()) * limit as u64;
    let first = scaled();
    let may_carry = first as u32 > (limit as u32).wrapping_neg();
    ((first + if may_carry { scaled() >> 32 } else { 0 }) >> 32) as usize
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

/// A seed that nobody chose, but that every shard finds: it comes from the runs' random ids.
pub(super) fn common_seed(ruling: &Ruling) -> u64 {
    let counting = ruling.records().runs.iter().filter(|(_, run)| !run.info.is_audit());
    let ids: String = counting.map(|(id, _)| id.to_string()).collect();
    crc32fast::hash(ids.as_bytes()).into()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_seed_draws_what_it_did_with_rands_default_features() {
        let [mut ours, mut theirs] = [1, 1].map(Pcg64::seed_from_u64);
        for limit in (1..10_000_000).step_by(499) {
            assert_eq!(below(limit, &mut ours), theirs.random_range(0..limit));
        }
    }
}
