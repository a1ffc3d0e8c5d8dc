//! Dividing a device's memory among its queues, and each queue's among cells and arenas.

use super::failure::Failure;
use crate::board::bits;
use crate::engine::pieces;
use crate::method::Piece;
use crate::method::checkerboard::colours::most_cells;
use crate::method::checkerboard::split::{split_cut, split_tile};
use crate::method::checkerboard::{Layout, Shape};

const VALUE_BYTES: u64 = 4;
const PLACEMENT_BYTES: u64 = 8;
/// Levels take turns in two, and a third holds the lanes' lists.
pub(super) const ARENAS: usize = 3;

/// A value's number must fit 32 bits, with room to step past the end. Pieces aim at half as many.
pub(super) const MOST_VALUES: u64 = 3 << 30;
/// It holds one set of even columns of any tile, and one rank of four members of any cut.
const LEAST_VALUES: u64 = 16 << 20;
/// A placement adds at most 6 to a cell, one for each order of a tail. So the lists in one arena of
/// this size cannot wrap a cell. `join` checks its adds only for a lane that takes several.
const MOST_PLACEMENTS: u64 = 1 << 29;
const _: () = assert!(6 * MOST_PLACEMENTS <= u32::MAX as u64);
/// The arenas of n = 28 gain nothing beyond this. Each step of n doubles it.
const PLACEMENTS_AT_28: u64 = 1 << 28;
/// Any arena would do, but with less a large board would crawl.
const LEAST_PLACEMENTS: u64 = 1 << 20;
/// An arena has room for one list for this many placements.
const PLACEMENTS_PER_LIST: usize = 32;
/// Ladders, tails, slides, weights and sums, at n = 32.
pub(super) const TABLE_BYTES: u64 = 32 << 20;
/// The host's memory for a queue: its tables, the CPU's kernels for small units, and a share of the driver's.
pub(super) const HOST_BYTES_PER_QUEUE: u64 = 128 << 20;
/// If memory is short, cells get this share. Fewer mean more pieces, and smaller arenas more launches.
const SHARE_FOR_CELLS: f64 = 0.6;

/// What each of a device's queues has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub(super) queues: usize,
    /// For the cells of both colours.
    pub(super) values: usize,
    /// For each arena.
    pub(super) placements: usize,
}

/// A cut's members go four at a time.
pub(super) fn stride(members: usize) -> usize {
    members.next_multiple_of(4)
}

fn cut_values(cut: Shape) -> usize {
    most_cells(cut) * stride(cut.odd_rows)
}

/// For each set of a tile's even columns.
fn strip_values(even_rows: usize, odd_rows: usize, odd_columns: usize) -> usize {
    2 * even_rows * odd_rows * odd_columns
}

/// All the arenas' bytes for each placement that one holds.
const ARENA_BYTES: f64 =
    (ARENAS as u64 * PLACEMENT_BYTES) as f64 * (1.0 + 1.0 / PLACEMENTS_PER_LIST as f64);

fn queue_bytes(values: u64, placements: u64) -> u64 {
    TABLE_BYTES + values * VALUE_BYTES + (placements as f64 * ARENA_BYTES) as u64
}

impl Budget {
    /// As much as the board can use of the `bytes`, with no buffer above the `largest`.
    pub(super) fn within(
        (size, layout): (usize, &Layout),
        most_queues: usize,
        bytes: u64,
        largest: u64,
    ) -> Result<Self, Failure> {
        let tile_values =
            |it: Shape| it.even_columns * strip_values(it.even_rows, it.odd_rows, it.odd_columns);
        let wanted = match layout {
            Layout::Tiles(tiling) => tiling.shapes().map(tile_values).max(),
            Layout::Cuts(walks) => walks.shapes().map(cut_values).max(),
        };
        let wanted = wanted.unwrap_or(0) as u64;
        let least_values = wanted.min(LEAST_VALUES);
        let least_buffer = (least_values * VALUE_BYTES).max(LEAST_PLACEMENTS * PLACEMENT_BYTES);
        let least = queue_bytes(least_values, LEAST_PLACEMENTS);
        for (needed, available, what) in
            [(least, bytes, "of device memory"), (least_buffer, largest, "in one buffer")]
        {
            if needed > available {
                return Err(Failure::TooSmall { needed, available, what });
            }
        }
        let most_values = wanted.min(MOST_VALUES / 2).min(largest / VALUE_BYTES);
        let most_placements = (PLACEMENTS_AT_28 << size >> 28)
            .clamp(LEAST_PLACEMENTS, MOST_PLACEMENTS)
            .min(largest / PLACEMENT_BYTES);
        // A second queue keeps the device busy, and is worth smaller pieces. A third is not.
        let ample = queue_bytes(most_values, (most_placements / 4).max(LEAST_PLACEMENTS));
        let queues = (bytes / ample).max((bytes / least).min(2)).min(most_queues as u64);
        let spare = (bytes / queues - least) as f64;
        let unwanted = spare - (most_placements - LEAST_PLACEMENTS) as f64 * ARENA_BYTES;
        let values = (least_values + (spare * SHARE_FOR_CELLS).max(unwanted) as u64 / VALUE_BYTES)
            .min(most_values);
        let rest = spare - ((values - least_values) * VALUE_BYTES) as f64;
        let placements = (LEAST_PLACEMENTS + (rest / ARENA_BYTES) as u64).min(most_placements);
        Ok(Self {
            queues: queues as usize,
            values: values as usize,
            placements: placements as usize,
        })
    }

    /// The same for a device whose memory is the host's, of which its buffers and its queues may take `host_bytes`.
    pub(super) fn shared(
        board: (usize, &Layout),
        most_queues: usize,
        [bytes, host_bytes]: [u64; 2],
        largest: u64,
    ) -> Result<Self, Failure> {
        let mut budget = Self::within(board, most_queues, bytes, largest)?;
        for queues in (1..=budget.queues).rev() {
            let left = host_bytes.saturating_sub(queues as u64 * HOST_BYTES_PER_QUEUE);
            match Self::within(board, queues, bytes.min(left), largest) {
                Ok(fitting) if fitting.queues == queues => {
                    budget = fitting;
                    break;
                }
                Err(Failure::TooSmall { needed, .. }) if queues == 1 => {
                    let (needed, what) =
                        (needed + HOST_BYTES_PER_QUEUE, "of the host's memory, which it shares,");
                    return Err(Failure::TooSmall { needed, available: host_bytes, what });
                }
                _ => {}
            }
        }
        Ok(budget)
    }

    /// An upper estimate, for all queues.
    pub(super) fn bytes(self) -> u64 {
        self.queues as u64 * queue_bytes(self.values as u64, self.placements as u64)
    }

    /// For each arena. It is enough for one lane's widest level.
    pub(super) fn lists(self) -> usize {
        (self.placements / PLACEMENTS_PER_LIST).max(bits::choose(16, 8))
    }

    pub(super) fn holds(self, cut: Shape) -> bool {
        cut_values(cut) <= self.values
    }

    /// Into pieces whose cells fit.
    pub(super) fn split(self, size: usize, piece: &Piece) -> Option<Vec<Piece>> {
        match piece {
            Piece::Subtree(_) => None,
            Piece::Cut(cut) => {
                split_cut(cut, |it| self.holds(it)).map(|all| pieces(all, Piece::Cut))
            }
            Piece::Tile(tile) => {
                let odd_columns = bits::choose(size / 2, tile.odd_queens);
                let most = self.values
                    / strip_values(tile.even_rows.len(), tile.odd_rows.len(), odd_columns);
                split_tile(tile, most.max(1)).map(|all| pieces(all, Piece::Tile))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, MAX_SIZE};
    use crate::method::{Method, Plan, PlanId};

    fn usual_plan(size: usize) -> Plan {
        let board = Board::new(size).unwrap();
        let id = PlanId::choose(&board, Method::Checkerboard, None).unwrap();
        Plan::new(board, id).unwrap()
    }

    #[test]
    fn the_largest_boards_fit_small_cards_and_smaller_ones_are_told_their_need() {
        for size in 26..=MAX_SIZE {
            let plan = usual_plan(size);
            let within = |bytes: u64| {
                Budget::within((size, plan.layout().unwrap()), 3, bytes / 5 * 4, bytes / 4)
            };
            for (gigabytes, queues) in [(1, 2), (4, 2), (8, 2), (80, 3)] {
                let (bytes, budget) =
                    (gigabytes * 1_000_000_000, within(gigabytes * 1_000_000_000).unwrap());
                assert!(
                    budget.bytes() <= bytes / 5 * 4 && budget.queues >= queues,
                    "n = {size}: {budget:?}"
                );
                assert!(
                    (4 * budget.values).max(8 * budget.placements) as u64 <= bytes / 4,
                    "n = {size}: {budget:?}"
                );
            }
            let Err(Failure::TooSmall { needed, .. }) = within(50_000_000) else { panic!() };
            assert!(Budget::within((size, plan.layout().unwrap()), 3, needed, needed).is_ok());
        }
    }

    #[test]
    fn a_built_in_device_stays_within_its_share_of_the_host() {
        let plan = usual_plan(28);
        let shared =
            |host: u64| Budget::shared((28, plan.layout().unwrap()), 3, [20 << 30, host], 5 << 30);
        for host in [300 << 20, 600 << 20, 2 << 30, 16 << 30] {
            let budget = shared(host).unwrap();
            let taken = budget.bytes() + budget.queues as u64 * HOST_BYTES_PER_QUEUE;
            assert!((host * 9 / 10..=host).contains(&taken), "{budget:?}");
        }
        let Err(Failure::TooSmall { needed, .. }) = shared(200 << 20) else { panic!() };
        assert!(shared(needed).is_ok());
    }
}
