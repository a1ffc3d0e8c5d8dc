//! Dividing one thread's memory among the kernels' parts.

use super::kernel::{CELL_BYTES, MAX_LANES, Quarter};
use super::layout::{Layout, Shape};

/// More than this for a colour's tables, or for a script, gains no speed.
const MOST_TABLES: usize = 150 << 20;
pub(super) const MOST_SCRIPT: usize = 64 << 20;
const LEAST_SCRIPT: usize = 4 << 20;
/// With fewer lanes in a piece, writing its scripts takes longer than running them.
const FEWEST_LANES: usize = 2 * MAX_LANES;

/// The most bytes that each part of a thread's workspace takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    /// For each of the two colours.
    tables: usize,
    pub(crate) script: usize,
    /// The lists of placements and tails, which no smaller piece would shorten.
    lists: usize,
}

/// The bytes that one lane takes in a colour's tables. Each member has a spare entry.
fn lane_bytes(members: usize, odd_columns: usize) -> usize {
    members * (odd_columns + 1) * CELL_BYTES
}

impl Room {
    /// What the layout's tiles can use, with at most so many lanes and so long a script.
    fn for_pieces(size: usize, layout: &Layout, most_lanes: usize, most_script: usize) -> Self {
        // 6 MB at n = 24, and 36 MB at n = 32.
        let lists = (6e6 * 1.25f64.powi(size as i32 - 24)) as usize;
        let mut room = Self { tables: 0, script: 0, lists };
        for Shape { odd_queens, even_rows, odd_rows, even_columns, odd_columns, .. } in
            layout.shapes()
        {
            let dark = size / 2 - odd_queens;
            for (queens, even_queens, members, lane_rows) in [
                (odd_queens, odd_queens + size % 2, odd_rows, even_rows),
                (dark, dark, even_rows, odd_rows),
            ] {
                let lanes = (lane_rows * even_columns).next_multiple_of(MAX_LANES).min(most_lanes);
                let script =
                    Quarter { size, queens, even_queens, members, spread: 1.0 }.script_bytes(0);
                room.tables = room.tables.max(lanes * lane_bytes(members, odd_columns));
                room.script = room.script.max(script.min(most_script));
            }
        }
        Self { tables: room.tables.min(MOST_TABLES), ..room }
    }

    pub(crate) fn most(size: usize, layout: &Layout) -> Self {
        Self::for_pieces(size, layout, usize::MAX, MOST_SCRIPT)
    }

    pub(crate) fn least(size: usize, layout: &Layout) -> Self {
        Self::for_pieces(size, layout, FEWEST_LANES, LEAST_SCRIPT)
    }

    /// As much as fits in `bytes`, but no less than the least.
    pub(crate) fn within(size: usize, layout: &Layout, bytes: u64) -> Self {
        let (least, most) = (Self::least(size, layout), Self::most(size, layout));
        let wanted = most.bytes() - least.bytes();
        let granted = bytes.saturating_sub(least.bytes()).min(wanted);
        let part = |least: usize, most: usize| {
            least + ((most - least) as u64 * granted / wanted.max(1)) as usize
        };
        Self {
            tables: part(least.tables, most.tables),
            script: part(least.script, most.script),
            ..most
        }
    }

    pub(crate) fn bytes(self) -> u64 {
        (2 * self.tables + self.script + self.lists) as u64
    }

    /// How many sets of even columns fit in a piece with families of these sizes.
    pub(super) fn columns(self, [one, other]: [usize; 2], odd_columns: usize) -> usize {
        let fit = |lane_rows: usize, members: usize| {
            self.tables / lane_bytes(members, odd_columns) / MAX_LANES * MAX_LANES / lane_rows
        };
        fit(one, other).min(fit(other, one)).max(1)
    }
}
