//! Work that is still to be launched, and how to cut it down to size.

use std::ops::Range;

use crate::board::MAX_SIZE;
use crate::board::bits;

/// The way up one ladder, for some lanes.
#[derive(Clone)]
pub(super) struct Task {
    pub(super) fill: usize,
    /// The part whose heads it grows and joins. With none it grows the lanes' own lists, all as one lane.
    pub(super) part: Option<usize>,
    pub(super) lanes: Range<usize>,
    /// The packed columns that each level's queen may take.
    pub(super) open: [u16; MAX_SIZE / 2],
    /// The share of each lane's placements that it has.
    pub(super) share: f64,
}

impl Task {
    pub(super) fn size(&self) -> f64 {
        self.lanes.len() as f64 * self.share
    }

    /// The lists in one arena cannot wrap a cell, but a lane that takes several launches can.
    pub(super) fn may_wrap(&self) -> bool {
        self.share < 1.0
    }

    /// A first task of nearer that size, and the rest. `None` if it is small enough, or cannot be cut.
    ///
    /// One lane is cut by dealing one queen's columns to two tasks. Each placement is then in one of
    /// them, so their cells add up. At the very end a task has one placement, which fits any arena.
    pub(super) fn cut(&self, size: f64, most_lanes: usize) -> Option<[Self; 2]> {
        let Range { start, end } = self.lanes;
        let lanes = ((size / self.share) as usize).clamp(1, most_lanes);
        if self.lanes.len() > lanes {
            let middle = start + self.lanes.len().div_ceil(self.lanes.len().div_ceil(lanes));
            return Some([start..middle, middle..end].map(|lanes| Self { lanes, ..self.clone() }));
        }
        let level = self
            .open
            .iter()
            .position(|open| open.count_ones() > 1)
            .filter(|_| self.size() > size)?;
        let columns = self.open[level];
        let every_other = bits::from_members(bits::members(columns.into()).step_by(2)) as u16;
        Some([every_other, columns ^ every_other].map(|half| {
            let mut task = Self { share: self.share / 2.0, ..self.clone() };
            task.open[level] = half;
            task
        }))
    }
}
