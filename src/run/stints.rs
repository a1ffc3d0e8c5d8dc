//! Dealing a run's units to *stints*: consecutive units that one thread counts in a row.
//!
//! A stint's first unit costs about double, so stints are long. Towards the end they shrink, so that
//! the threads finish together.

use std::ops::Range;

use crate::method::Plan;

/// A stint may have this share of one thread's part of the work that is left.
const SHARE_OF_THE_REST: f64 = 0.75;

pub(crate) struct Stints {
    /// Where each starts in the run's list of units, and where the last ends.
    starts: Vec<u32>,
}

impl Stints {
    pub(crate) fn new(plan: &Plan, units: &[u64], threads: usize) -> Self {
        if !plan.shares_work() {
            return Self::single(units);
        }
        let (mut starts, mut start) = (vec![0], 0);
        let mut left = plan.total_cost(units.iter().copied());
        while let Some(&first) = units.get(start) {
            // All the units of a stint have one cost.
            let cost = plan.cost(first);
            let fair = SHARE_OF_THE_REST * left / (threads - 1) as f64 / cost;
            let most = plan.longest_stint(first).min(fair as usize).max(1);
            let consecutive =
                units[start..].iter().zip(first..).take_while(|&(&unit, next)| unit == next);
            let len = consecutive.take(most).count();
            (start, left) = (start + len, left - cost * len as f64);
            starts.push(start as u32);
        }
        Self { starts }
    }

    /// A stint for each unit.
    pub(super) fn single(units: &[u64]) -> Self {
        Self { starts: (0..=units.len() as u32).collect() }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The stint's places in the run's list of units.
    pub(crate) fn places(&self, stint: usize) -> Range<usize> {
        self.starts[stint] as usize..self.starts[stint + 1] as usize
    }

    pub(super) fn one_starts_at(&self, place: usize) -> bool {
        self.starts.binary_search(&(place as u32)).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    #[test]
    fn stints_keep_to_walks_skip_gaps_and_shrink_at_the_end() {
        let plan = Plan::new(Board::new(22).unwrap(), "checkerboard-3".parse().unwrap()).unwrap();
        let units = Vec::from_iter((0..plan.units()).filter(|unit| unit % 1000 != 7));
        let lens = |threads| {
            let stints = Stints::new(&plan, &units, threads);
            let all = Vec::from_iter((0..stints.len()).map(|stint| &units[stints.places(stint)]));
            assert_eq!(all.concat(), units);
            for stint in &all {
                assert!(stint.is_sorted_by(|unit, next| unit + 1 == *next));
                assert!(stint.len() <= plan.longest_stint(stint[0]));
            }
            Vec::from_iter(all.iter().map(|stint| stint.len()))
        };
        let (one, many) = (lens(1), lens(64));
        assert!(one.len() < units.len() / 12 && one[..50] == many[..50]);
        assert!(many.iter().rev().take(64).filter(|&&len| len == 1).count() > 48);
    }
}
