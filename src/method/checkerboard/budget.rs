//! Dividing one thread's memory among the kernels' parts.

use super::colours::most_cells;
use super::kernel::{
    CELL_BYTES, KernelChoice, MAX_LANES, POOLED_BYTES_PER_SET, POOLED_SCRATCH, Quarter, fastest,
};
use super::layout::{Layout, Tiling, Walks};
use super::split::{split_cut, split_tile};
use super::terms::{Cut, Shape, Tile};
use crate::board::{Board, bits};

/// More than this for a colour's tables, or for a script, gains no speed.
const MOST_TABLES: usize = 150 << 20;
pub(super) const MOST_SCRIPT: usize = 64 << 20;
const LEAST_SCRIPT: usize = 4 << 20;
/// With fewer lanes in a piece, writing its scripts takes longer than running them.
const FEWEST_LANES: usize = 2 * MAX_LANES;
/// It holds all the cells of any walk of n = 30.
const MOST_HELD: usize = 1_805_000_000;
/// The tables give way to keep a thread within 2 GB.
const MOST_IN_ALL: usize = 1_995_000_000;
const LEAST_HELD: usize = 32 << 20;
/// No smaller board has lists that repay pooling.
const FIRST_POOLED: usize = 24;
/// An arena grows by this with each step of n. The largest keeps a level near a core's share of the
/// last cache, though a larger one gains a tenth at n = 30 on a core that is alone.
const ARENA_STEP: usize = 2 << 20;
const MOST_ARENA: usize = 10 << 20;

/// The most bytes that each part of a thread's workspace takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    /// For the colour that is being filled.
    tables: usize,
    /// For the cells that wait to be multiplied: a tile's other colour, or both of a walk's.
    held: usize,
    script: usize,
    /// The lists of placements and tails, which no smaller piece would shorten.
    lists: usize,
    pool: Pool,
}

/// The pooled kernel's part. It has all of it or none.
#[derive(Clone, Copy, Debug, Default)]
struct Pool {
    arena: usize,
    bytes: usize,
}

impl Pool {
    fn of(size: usize) -> Self {
        let Some(steps) = size.checked_sub(FIRST_POOLED) else { return Self::default() };
        let (arena, sets) =
            (MOST_ARENA.min((steps + 1) * ARENA_STEP), bits::choose(size / 2, size / 4));
        Self { arena, bytes: 2 * arena + POOLED_SCRATCH + sets * POOLED_BYTES_PER_SET }
    }
}

/// The bytes that one lane takes in a colour's tables. Each member has a spare entry.
fn lane_bytes(members: usize, odd_columns: usize) -> usize {
    members * (odd_columns + 1) * CELL_BYTES
}

pub(super) fn held_bytes(shape: Shape) -> usize {
    most_cells(shape) * shape.odd_rows * CELL_BYTES
}

impl Budget {
    /// What the layout's units can use, but no more than each limit.
    fn up_to(size: usize, layout: &Layout, lanes: usize, held: usize, script: usize) -> Self {
        // 6 MB at n = 24, and 36 MB at n = 32.
        let lists = (6e6 * 1.25f64.powi(size as i32 - 24)) as usize;
        let mut budget = Self { lists, ..Self::default() };
        match layout {
            Layout::Tiles(tiling) => budget.fit_tiles(size, tiling, lanes),
            Layout::Cuts(walks) => budget.fit_cuts(size, walks, lanes),
        }
        budget.script = budget.script.min(script);
        let rest = budget.held.min(held) + budget.script + lists + Pool::of(size).bytes;
        budget.tables = budget.tables.min(MOST_TABLES).min(MOST_IN_ALL - rest);
        budget.held =
            if let Layout::Tiles(_) = layout { budget.tables } else { budget.held.min(held) };
        budget
    }

    fn fit_tiles(&mut self, size: usize, tiling: &Tiling, most_lanes: usize) {
        for Shape { odd_queens, even_rows, odd_rows, even_columns, odd_columns, .. } in
            tiling.shapes()
        {
            let dark = size / 2 - odd_queens;
            for (queens, even_queens, members, lane_rows) in [
                (odd_queens, odd_queens + size % 2, odd_rows, even_rows),
                (dark, dark, even_rows, odd_rows),
            ] {
                let quarter = Quarter::typical(size, [queens, even_queens], members);
                self.fit_fill(quarter, (lane_rows * even_columns).min(most_lanes), odd_columns);
            }
        }
    }

    fn fit_cuts(&mut self, size: usize, walks: &Walks, most_lanes: usize) {
        for shape in walks.shapes() {
            let Shape { odd_queens: queens, odd_rows: members, even_columns, odd_columns, .. } =
                shape;
            let quarter = Quarter::typical(size, [queens; 2], members);
            // About a third of the even columns are full lanes, and the half lanes have no more cells.
            self.fit_fill(quarter, (even_columns / 3).min(most_lanes / 2), odd_columns);
            self.held = self.held.max(held_bytes(shape));
        }
    }

    fn fit_fill(&mut self, quarter: Quarter, lanes: usize, odd_columns: usize) {
        let lanes = lanes.max(1).next_multiple_of(MAX_LANES);
        self.tables = self.tables.max(lanes * lane_bytes(quarter.members, odd_columns));
        self.script = self.script.max(quarter.script_bytes(0));
    }

    pub(crate) fn most(size: usize, layout: &Layout) -> Self {
        Self {
            pool: Pool::of(size),
            ..Self::up_to(size, layout, usize::MAX, MOST_HELD, MOST_SCRIPT)
        }
    }

    pub(crate) fn least(size: usize, layout: &Layout) -> Self {
        Self::up_to(size, layout, FEWEST_LANES, LEAST_HELD, LEAST_SCRIPT)
    }

    /// As much as fits in `bytes`, but no less than the least.
    pub(crate) fn within(size: usize, layout: &Layout, bytes: u64) -> Self {
        let (mut least, mut most) = (Self::least(size, layout), Self::most(size, layout));
        // The pool gains the most for its bytes, so it comes first.
        if least.bytes() + most.pool.bytes as u64 > bytes {
            most.pool = Pool::default();
        }
        least.pool = most.pool;
        let wanted = most.bytes() - least.bytes();
        let granted = bytes.saturating_sub(least.bytes()).min(wanted);
        let part = |least: usize, most: usize| {
            least + (most.saturating_sub(least) as u64 * granted / wanted.max(1)) as usize
        };
        Self {
            tables: part(least.tables, most.tables),
            held: part(least.held, most.held),
            script: part(least.script, most.script),
            ..most
        }
    }

    pub(crate) fn bytes(self) -> u64 {
        (self.tables + self.held + self.script + self.lists + self.pool.bytes) as u64
    }

    pub(crate) fn choice(self) -> KernelChoice {
        KernelChoice {
            arena_bytes: self.pool.arena,
            ..KernelChoice::new(fastest, self.script, self.tables)
        }
    }

    /// Whether a cut of this shape can hold all its cells.
    pub(crate) fn holds(self, cut: Shape) -> bool {
        held_bytes(cut) <= self.held
    }

    pub(crate) fn split_cut(self, cut: &Cut) -> Option<[Cut; 2]> {
        split_cut(cut, |shape| self.holds(shape))
    }

    /// Into strips whose tables fit.
    pub(crate) fn split_tile(self, board: &Board, tile: &Tile) -> Option<Vec<Tile>> {
        let odd_columns = bits::choose(board.size() / 2, tile.odd_queens);
        let fit = |lane_rows: usize, members: usize| {
            self.tables / lane_bytes(members, odd_columns) / MAX_LANES * MAX_LANES / lane_rows
        };
        let (one, other) = (tile.even_rows.len(), tile.odd_rows.len());
        split_tile(tile, fit(one, other).min(fit(other, one)).max(1))
    }
}
