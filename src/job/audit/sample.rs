//! Choosing the units that an audit recounts.

use std::collections::{BTreeMap, BTreeSet};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::checkpoint::{AuditKey, RunId, Shard, Standing, Trust};
use crate::error::Error;

/// One shard's part of an audit. It depends on the counting runs alone, so that the shards agree on it.
pub(super) struct Selection {
    /// The units that have a subtotal, in all shards.
    pub(super) saved: u64,
    /// Uniformly random: only these bear on a bound.
    pub(super) drawn: Vec<u64>,
    /// Those, the disputed ones and the named ones. In order.
    pub(super) chosen: Vec<u64>,
    /// One unit of each run that the drawn ones miss.
    pub(super) of_missed_runs: Vec<(RunId, u64)>,
    /// Those that wait for a second run.
    pub(super) unconfirmed: Vec<u64>,
}

impl Selection {
    pub(super) fn new(
        trust: &Trust,
        key: AuditKey,
        part: Shard,
        named: &[u64],
    ) -> Result<Self, Error> {
        let mut saved = Vec::from_iter(trust.all_counted().map(|counted| counted.unit));
        if let Some(&unit) = named.iter().find(|unit| saved.binary_search(unit).is_err()) {
            return Err(Error::UnitNotSaved { unit });
        }
        let count = saved.len() as u64;
        // With one seed for all, each shard takes its part of the one sample.
        let (mut size, mut part_of_the_sample) = (key.sample.min(count), part);
        if key.is_of_one_shard() {
            // Its part of the units is in proportion to its draws, so that all have the same chance.
            let (draws, steps) = (part.units(size), if size > 0 { size } else { count.max(1) });
            let place = |step: u64| (step * count / steps) as usize;
            saved.truncate(place(part.units(steps).end));
            saved.drain(..place(part.units(steps).start));
            (size, part_of_the_sample) = (draws.end - draws.start, Shard::WHOLE);
        }
        let span = saved.first().zip(saved.last()).map_or(0..0, |(&first, &last)| first..last + 1);
        let mut random = Pcg64::seed_from_u64(key.seed);
        let mut drawn = draw(saved, size, &mut random);
        let mut chosen = BTreeSet::from_iter(drawn.iter().copied());
        let mut by_run: BTreeMap<RunId, Vec<u64>> = BTreeMap::new();
        for entry in
            trust.counted(span.clone()).flat_map(|it| it.entries).filter(|_| !drawn.is_empty())
        {
            if !trust.is_wrong(entry) && !trust.info(entry.run).is_audit() {
                by_run.entry(entry.run).or_default().push(entry.unit);
            }
        }
        by_run.retain(|_, units| !units.iter().any(|unit| chosen.contains(unit)));
        let pick = |(run, units): (RunId, Vec<u64>)| (run, units[below(units.len(), &mut random)]);
        let mut of_missed_runs = Vec::from_iter(by_run.into_iter().map(pick));
        let disputed = trust.units_that_are(Standing::Disputed);
        chosen.extend(disputed.chain(named.iter().copied()).filter(|unit| span.contains(unit)));

        let all = chosen.iter().copied().chain(of_missed_runs.iter().map(|&(_, unit)| unit));
        let all = Vec::from_iter(BTreeSet::from_iter(all));
        let own = part_of(&all, part_of_the_sample);
        let is_own = |unit: &u64| own.binary_search(unit).is_ok();
        drawn.retain(is_own);
        of_missed_runs.retain(|(_, unit)| is_own(unit));
        let unconfirmed = trust.counted(span).filter(|it| trust.unconfirmed(it).is_some());
        let unconfirmed =
            part_of(&Vec::from_iter(unconfirmed.map(|it| it.unit)), part_of_the_sample).to_vec();
        Ok(Self {
            saved: count,
            drawn,
            chosen: chosen.into_iter().filter(is_own).collect(),
            of_missed_runs,
            unconfirmed,
        })
    }
}

fn part_of(units: &[u64], part: Shard) -> &[u64] {
    let places = part.units(units.len() as u64);
    &units[places.start as usize..places.end as usize]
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
