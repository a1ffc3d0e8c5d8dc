//! Dealing a colour's lanes to strips, whose tables fit in memory.

use std::cmp::Reverse;

use crate::method::checkerboard::colours::Shapes;
use crate::method::checkerboard::kernel::CELL_BYTES;
use crate::method::checkerboard::terms::spread;

/// Lanes that are filled together, each for its own number of the first sets.
pub(super) struct Strip {
    pub(super) lanes: Vec<usize>,
    pub(super) sets: usize,
}

impl Shapes {
    /// Deals the lanes to strips whose tables for all the members fit in `table_bytes`.
    ///
    /// Neighbours have about the same spread, and so about as many placements.
    pub(super) fn strips(
        &self,
        block_lanes: usize,
        members: usize,
        table_bytes: usize,
    ) -> Vec<Strip> {
        let mut lanes = Vec::from_iter(0..self.lanes.len());
        lanes.sort_by_cached_key(|&lane| {
            (lane >= self.full_lanes, Reverse(spread(self.lanes[lane])))
        });
        let (full, half) = lanes.split_at(self.full_lanes);
        let mut strips = Vec::new();
        for (lanes, sets) in [(full, self.sets.len()), (half, self.sets_at_the_edge)] {
            let blocks = lanes.len().div_ceil(block_lanes).max(1);
            let most_blocks = table_bytes / (block_lanes * members * (sets + 1) * CELL_BYTES);
            let width = blocks.div_ceil(blocks.div_ceil(most_blocks.max(1))) * block_lanes;
            strips.extend(lanes.chunks(width).map(|lanes| Strip { lanes: lanes.to_vec(), sets }));
        }
        strips
    }
}
