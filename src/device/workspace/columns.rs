//! One colour's columns, as tables on the device.

use crate::board::bits;
use crate::device::failure::Failure;
use crate::device::opencl::{Buffer, Queue};
use crate::device::tables::Tails;
use crate::method::checkerboard::colours::Ladder;

/// A ladder, with its parents on the device.
#[derive(Default)]
pub(super) struct Way {
    pub(super) ladder: Ladder,
    pub(super) parents: Buffer,
}

/// A full lane has a cell for every set of odd columns. The others have one for each set at the edge.
#[derive(Default)]
pub(super) struct Columns {
    pub(super) to_lanes: Way,
    pub(super) full_lanes: usize,
    pub(super) sets: Vec<u32>,
    pub(super) edge_sets: usize,
    pub(super) to_heads: Way,
    pub(super) tails: Buffer,
    pub(super) tail_ends: Buffer,
}

impl Way {
    fn lead_to(&mut self, queue: &mut Queue, packed_sets: Vec<u32>) -> Result<(), Failure> {
        self.ladder = Ladder::new(packed_sets);
        // A head of no queens needs no ladder.
        if self.ladder.parents.is_empty() {
            Ok(())
        } else {
            queue.upload(&mut self.parents, &self.ladder.parents)
        }
    }
}

impl Columns {
    /// The `lanes` begin with the full ones, and the `sets` with those at the edge.
    pub(super) fn set(
        &mut self,
        queue: &mut Queue,
        (lanes, full_lanes): (&[u32], usize),
        (sets, edge_sets): (Vec<u32>, usize),
    ) -> Result<(), Failure> {
        let packed = |sets: &[u32]| Vec::from_iter(sets.iter().copied().map(bits::pack));
        self.to_lanes.lead_to(queue, packed(lanes))?;
        self.full_lanes = full_lanes;
        if (&sets, edge_sets) != (&self.sets, self.edge_sets) {
            self.sets.clear();
            let Tails { heads, tails, ends } = Tails::new(&packed(&sets), edge_sets);
            self.to_heads.lead_to(queue, heads)?;
            queue.upload(&mut self.tails, &tails)?;
            queue.upload(&mut self.tail_ends, &ends)?;
            (self.sets, self.edge_sets) = (sets, edge_sets);
        }
        Ok(())
    }

    pub(super) fn cells(&self) -> usize {
        self.full_lanes * self.sets.len()
            + (self.to_lanes.ladder.sets() - self.full_lanes) * self.edge_sets
    }
}
