//! A board's units, whichever method made them.

mod piece;

use std::fmt;

pub(crate) use self::piece::{Piece, Probe, Workspace};
use super::PlanId;
use super::checkerboard::{self, Layout, Room};
use super::order::Order;
use super::rows::{self, Subtree};
use crate::board::Board;
use crate::error::Error;

/// No plan has more. A checkpoint that claims to is refused.
pub(crate) const MAX_UNITS: usize = 10_000_000;
/// Keeps a split quick to make, as its subtrees are all listed.
const MAX_SUBTREES: usize = 2_000_000;
/// What a run needs besides its tables, with room to spare.
const BASE_BYTES: u64 = 8 << 20;
const BYTES_PER_THREAD: u64 = 2 << 20;
const BYTES_PER_UNIT: u64 = 100;
/// That allows for one line of so many bytes in a checkpoint.
const FILE_BYTES_PER_UNIT: u64 = 45;

/// A fast core's time for one node of the search by rows.
const SECONDS_PER_NODE: f64 = 2e-10;

/// A walk that is counted in pieces saves none of a stint's units until the last piece begins. So
/// many keep the extra fills to a tenth, and the loss at a stop to a third of a walk.
const LONGEST_SPLIT_STINT: usize = 10;

pub(crate) struct Plan {
    board: Board,
    id: PlanId,
    units: Units,
    /// That of subtrees and tiles. Cuts come in the order of their walks.
    order: Order,
    room: Room,
    /// For records beyond one for each unit.
    surplus_bytes: u64,
}

enum Units {
    Subtrees(Vec<Subtree>),
    Checkerboard(Layout),
}

impl Units {
    fn len(&self) -> u64 {
        match self {
            Self::Subtrees(subtrees) => subtrees.len() as u64,
            Self::Checkerboard(Layout::Tiles(tiling)) => tiling.tiles(),
            Self::Checkerboard(Layout::Cuts(walks)) => walks.cuts(),
        }
    }
}

impl Plan {
    pub(crate) fn new(board: Board, id: PlanId) -> Result<Self, Error> {
        let size = board.size();
        let units = match id {
            PlanId::Rows { split } if split > size => {
                return Err(Error::SplitTooDeep { split, size });
            }
            PlanId::Rows { split } => Units::Subtrees(
                rows::subtrees(&board, split, MAX_SUBTREES)
                    .ok_or(Error::SplitTooFine { split, limit: MAX_SUBTREES })?,
            ),
            PlanId::Checkerboard(edition) => Units::Checkerboard(edition.lay_out(&board)),
        };
        let room = match &units {
            Units::Subtrees(_) => Room::default(),
            Units::Checkerboard(layout) => Room::most(size, layout),
        };
        Ok(Self { order: Order::new(units.len()), board, id, units, room, surplus_bytes: 0 })
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn id(&self) -> PlanId {
        self.id
    }

    /// Units are numbered from 0.
    pub(crate) fn units(&self) -> u64 {
        self.units.len()
    }

    pub(crate) fn unit(&self, number: u64) -> Piece {
        let position = self.order.position(number);
        match &self.units {
            Units::Subtrees(subtrees) => Piece::Subtree(subtrees[position as usize]),
            Units::Checkerboard(Layout::Tiles(tiling)) => Piece::Tile(tiling.tile(position)),
            Units::Checkerboard(Layout::Cuts(walks)) => Piece::Cut(walks.cut(number)),
        }
    }

    /// A model of the unit's seconds on a fast core. It is never 0, and may be retuned freely.
    pub(crate) fn cost(&self, number: u64) -> f64 {
        let (position, size) = (self.order.position(number), self.board.size());
        match &self.units {
            Units::Subtrees(subtrees) => {
                SECONDS_PER_NODE * (1.0 + subtrees[position as usize].nodes(&self.board))
            }
            Units::Checkerboard(Layout::Tiles(tiling)) => {
                checkerboard::tile_cost(size, tiling.shape(position))
            }
            Units::Checkerboard(Layout::Cuts(walks)) => {
                checkerboard::cut_cost(size, walks.locate(number).0.shape())
            }
        }
    }

    pub(crate) fn total_cost(&self, units: impl IntoIterator<Item = u64>) -> f64 {
        units.into_iter().map(|unit| self.cost(unit)).sum()
    }

    /// Whether a unit can be quicker for a thread that has just counted the one before it.
    pub(crate) fn shares_work(&self) -> bool {
        matches!(self.units, Units::Checkerboard(Layout::Cuts(_)))
    }

    /// The most units from this one on that are worth counting in a row, on one thread.
    pub(crate) fn longest_stint(&self, first: u64) -> usize {
        let Units::Checkerboard(Layout::Cuts(walks)) = &self.units else { return 1 };
        let (walk, step) = walks.locate(first);
        let rest = walk.cuts.len() - step;
        let stints =
            if self.room.holds(walk.shape()) { 1 } else { rest.div_ceil(LONGEST_SPLIT_STINT) };
        rest.div_ceil(stints)
    }

    /// The most that a thread spends, from a cold start at this unit until it has a subtotal.
    pub(crate) fn cost_until_saved(&self, unit: u64) -> f64 {
        let Units::Checkerboard(Layout::Cuts(walks)) = &self.units else { return self.cost(unit) };
        let is_whole = self.room.holds(walks.locate(unit).0.shape());
        self.cost(unit) * (1 + if is_whole { 1 } else { self.longest_stint(unit) }) as f64
    }

    /// An upper estimate of a whole run's memory, in bytes.
    pub(crate) fn memory(&self, threads: usize) -> u64 {
        self.base_bytes() + threads as u64 * (BYTES_PER_THREAD + self.room.bytes())
    }

    /// What a run needs whatever its threads.
    pub(crate) fn base_bytes(&self) -> u64 {
        BASE_BYTES + self.units() * BYTES_PER_UNIT + self.surplus_bytes
    }

    /// Counts the reading of checkpoints of so many bytes in all. Records are held twice while they are judged.
    pub(crate) fn allow_for_files(&mut self, bytes: u64) {
        self.surplus_bytes =
            bytes.saturating_sub(self.units() * FILE_BYTES_PER_UNIT).saturating_mul(2);
    }

    /// With the smallest pieces that are worth counting.
    pub(crate) fn least_bytes_per_thread(&self) -> u64 {
        BYTES_PER_THREAD
            + match &self.units {
                Units::Subtrees(_) => 0,
                Units::Checkerboard(layout) => Room::least(self.board.size(), layout).bytes(),
            }
    }

    /// Makes the pieces small enough for a thread to stay within `bytes`, if they can be.
    pub(crate) fn confine(&mut self, bytes: u64) {
        if let Units::Checkerboard(layout) = &self.units {
            let bytes = bytes.saturating_sub(BYTES_PER_THREAD);
            self.room = Room::within(self.board.size(), layout, bytes);
        }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(formatter)
    }
}
