//! What `benches/` needs from inside the crate. It is no part of the API, and may change.

use std::iter::repeat_n;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::Duration;

use crate::board::Board;
#[cfg(feature = "gpu")]
pub use crate::device::{HostWork, host_work};
use crate::engine::{Engine, Event, Segments};
use crate::engine::{Fast, Fit, Worker};
use crate::error::Error;
use crate::machine::default_threads;
use crate::method::checkerboard::kernel::tile::{CountTile, Workspace};
use crate::method::checkerboard::kernel::{self, Chooser, KernelChoice, Strategy};
use crate::method::checkerboard::{Budget, Edition, Layout};
use crate::method::{Method, Plan, PlanId};
use crate::search::{Backend, CancelToken, SimdLevel};

/// Small boards have no arenas in a real count.
const LEAST_ARENA: usize = 2 << 20;

/// A way to fill the checkerboard's tables.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    /// Whichever a real count would use.
    Chosen,
    /// The search alone.
    Direct,
    /// Bit slices, with tails of three queens.
    Bulk3,
    /// Bit slices, with tails of four queens.
    Bulk4,
    /// Pooled lists, where the CPU has AVX-512.
    Pooled,
}

/// Counts a typical tile of a class, cut to `columns` sets of even columns.
pub fn tile_counter(
    size: usize,
    odd_queens: usize,
    columns: usize,
    kernel: Kernel,
) -> Option<impl FnMut() -> Option<u128>> {
    let board = Board::new(size).ok()?;
    let layout = Edition::numbered(2).lay_out(&board);
    let choice = Budget::most(size, &layout).choice();
    let Layout::Tiles(layout) = layout else { return None };
    let class: Vec<u64> =
        (0..layout.tiles()).filter(|&tile| layout.shape(tile).odd_queens == odd_queens).collect();
    let mut tile = layout.tile(*class.get(class.len() * 2 / 3)?);
    tile.even_columns.truncate(columns);
    let choose: Chooser = match kernel {
        Kernel::Chosen => kernel::fastest,
        Kernel::Direct => |_| Strategy::Direct,
        Kernel::Bulk3 => |quarter| quarter.bulk(3),
        Kernel::Bulk4 => |quarter| quarter.bulk(4),
        Kernel::Pooled => |_| Strategy::Pooled,
    };
    let least_arena = if let Kernel::Pooled = kernel { LEAST_ARENA } else { 0 };
    let choice =
        KernelChoice { choose, arena_bytes: choice.arena_bytes.max(least_arena), ..choice };
    let (backend, mut workspace) = (Backend::new(SimdLevel::best()).ok()?, Workspace::default());
    Some(move || {
        let (workspace, cancel) = (&mut workspace, &CancelToken::new());
        backend.run(CountTile { board: &board, tile: &tile, choice, workspace, cancel }).ok()
    })
}

/// Counts the first cuts of a typical walk of a class, from a cold start.
pub fn walk_counter(
    size: usize,
    odd_queens: usize,
    cuts: u64,
) -> Option<impl FnMut() -> Option<u128>> {
    let plan = Arc::new(
        Plan::new(Board::new(size).ok()?, PlanId::Checkerboard(Edition::numbered(3))).ok()?,
    );
    let starts_one = |&unit: &u64| {
        plan.rest_of_walk(unit) == size
            && plan.cut_shape(unit).is_some_and(|it| it.odd_queens == odd_queens)
    };
    let mut walks = Vec::from_iter((0..plan.units()).filter(starts_one));
    walks.sort_by(|&one, &other| plan.cost(one).total_cmp(&plan.cost(other)));
    let (first, fit) = (*walks.get(walks.len() / 2)?, Fit::ample(&plan, 1));
    Some(move || {
        let (fast, stop) = (Fast::new(&plan, fit, None).ok()?, &CancelToken::new());
        (first..first + cuts).map(|unit| fast.count_alone(plan.unit(unit), stop).ok()).sum()
    })
}

/// The measured time of each unit of an open board.
pub struct UnitTimes {
    plan: Arc<Plan>,
    worker: Fast,
    /// In the plan's order.
    pub times: Vec<Duration>,
    /// For each unit, the first of its walk. A tile is its own.
    firsts: Vec<u64>,
}

impl UnitTimes {
    /// Counts the board by its default checkerboard plan.
    pub fn measure(size: usize) -> Result<Self, Error> {
        let board = Board::new(size)?;
        let id = PlanId::choose(&board, Method::Checkerboard, None)?;
        let (plan, mut firsts) = (Arc::new(Plan::new(board, id)?), Vec::new());
        while let first = firsts.len() as u64
            && first < plan.units()
        {
            firsts.extend(repeat_n(first, plan.rest_of_walk(first)));
        }
        let mut units: Vec<u64> = (0..plan.units()).collect();
        // Counted out of order, so that a slow spell of the machine falls on all shards alike.
        units.sort_by_key(|&unit| firsts[unit as usize].reverse_bits());
        let mut times = vec![Duration::ZERO; units.len()];
        let fit = Fit::ample(&plan, default_threads()?);
        Engine::fast(&plan, fit, None)?.count(&units, |events| {
            for unit in events.iter().filter_map(Event::finished) {
                times[unit.unit as usize] = unit.during.end - unit.during.start;
            }
            ControlFlow::Continue(())
        })?;
        Ok(Self { worker: Fast::new(&plan, fit, None)?, plan, times, firsts })
    }

    /// The time of each segment that a run on these `threads` would have. One that starts in mid-walk
    /// has no cells yet, so its first unit takes at least as long as the walk's first did.
    pub fn segments(&self, threads: usize) -> Vec<Duration> {
        let units = Vec::from_iter(0..self.plan.units());
        let time = |units: Range<usize>| {
            let cold = self.times[self.firsts[units.start] as usize];
            cold.saturating_sub(self.times[units.start])
                + self.times[units].iter().sum::<Duration>()
        };
        Segments::new(&self.plan, &units).all(&self.worker, threads).map(time).collect()
    }
}
