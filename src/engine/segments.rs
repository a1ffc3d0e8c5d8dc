//! Dealing a run's units to segments.
//!
//! A segment's first unit costs about double, so segments are long. Towards the end they shrink, so that
//! the threads finish together.

use std::iter::from_fn;
use std::ops::Range;

use super::Worker;
use crate::method::Plan;

/// A segment may have this share of one thread's part of the work that is left.
const SHARE_OF_THE_REST: f64 = 0.75;

pub(crate) struct Segments<'a> {
    plan: &'a Plan,
    units: &'a [u64],
    /// The place of the first unit that is not dealt, and the cost of those from there on.
    next: usize,
    left: f64,
}

impl<'a> Segments<'a> {
    pub(crate) fn new(plan: &'a Plan, units: &'a [u64]) -> Self {
        let left = if plan.shares_work() { plan.total_cost(units.iter().copied()) } else { 0.0 };
        Self { plan, units, next: 0, left }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.next == self.units.len()
    }

    /// The places of the next segment in the run's list of units. All the other threads together are
    /// `rivals` times as fast as the one that takes it.
    pub(super) fn deal(&mut self, worker: &dyn Worker, rivals: f64) -> Option<Range<usize>> {
        let (start, &first) = (self.next, self.units.get(self.next)?);
        self.next += 1;
        if self.plan.shares_work() {
            // All the units of a segment have one cost.
            let cost = self.plan.cost(first);
            let fair = SHARE_OF_THE_REST * self.left / rivals / cost;
            let most = worker.segment(first).longest.min(fair as usize).max(1);
            let consecutive =
                self.units[start..].iter().zip(first..).take_while(|&(&unit, next)| unit == next);
            let len = consecutive.take(most).count();
            (self.next, self.left) = (start + len, self.left - cost * len as f64);
        }
        Some(start..self.next)
    }

    /// Those that the `threads` would take, if all were equally fast.
    pub(crate) fn all(
        mut self,
        worker: &dyn Worker,
        threads: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        from_fn(move || self.deal(worker, (threads - 1) as f64))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::board::Board;
    use crate::engine::{Fast, Fit};

    #[test]
    fn segments_keep_to_walks_skip_gaps_and_shrink_at_the_end() {
        let plan = Plan::new(Board::new(22).unwrap(), "checkerboard-3".parse().unwrap()).unwrap();
        let (fit, plan) = (Fit::ample(&plan, 1), Arc::new(plan));
        let worker = Fast::new(&plan, fit, None).unwrap();
        let units = Vec::from_iter((0..plan.units()).filter(|unit| unit % 1000 != 7));
        let lens = |threads| {
            let segments = Segments::new(&plan, &units).all(&worker, threads);
            let all = Vec::from_iter(segments.map(|places| &units[places]));
            assert_eq!(all.concat(), units);
            for segment in &all {
                assert!(segment.is_sorted_by(|unit, next| unit + 1 == *next));
                assert!(segment.len() <= plan.rest_of_walk(segment[0]));
            }
            Vec::from_iter(all.iter().map(|segment| segment.len()))
        };
        let (one, many) = (lens(1), lens(64));
        assert!(one.len() < units.len() / 12 && one[..50] == many[..50]);
        assert!(many.iter().rev().take(64).filter(|&&len| len == 1).count() > 48);
    }
}
