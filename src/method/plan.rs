//! A board's units, whichever method made them.

use std::fmt;

use super::PlanId;
use super::checkerboard::{self, Cut, Layout, Shape, Tile};
use super::order::Order;
use super::rows::{self, Subtree};
use crate::board::Board;
use crate::error::Error;

/// No plan has more. A checkpoint that claims to is refused.
pub(crate) const MAX_UNITS: usize = 10_000_000;
/// Keeps a split quick to make, as its subtrees are all listed.
const MAX_SUBTREES: usize = 2_000_000;

/// A fast core's time for one node of the search by rows.
const SECONDS_PER_NODE: f64 = 2e-10;

/// A unit, or a part of one.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Subtree(Subtree),
    Tile(Tile),
    Cut(Cut),
}

pub(crate) struct Plan {
    board: Board,
    id: PlanId,
    units: Units,
    /// That of subtrees and tiles. Cuts come in the order of their walks.
    order: Order,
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
        Ok(Self { order: Order::new(units.len()), board, id, units })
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

    /// The modelled cost that the `threads` must finish, of `units`, before their pace says anything.
    ///
    /// Cheap units finish first, and their time is mostly overhead, which the model leaves out. So each
    /// thread must finish as much as a typical segment, or all together half of the work.
    pub(crate) fn fair_sample(
        &self,
        units: impl Iterator<Item = u64>,
        threads: usize,
        longest_segment: impl Fn(u64) -> usize,
    ) -> f64 {
        /// Segments differ from the model by a factor of several, so one thread's is too few.
        const SPARE_SEGMENTS: usize = 4;
        let (mut total, mut weighted_segments) = (0.0, 0.0);
        for unit in units {
            let cost = self.cost(unit);
            total += cost;
            weighted_segments += cost * cost * longest_segment(unit) as f64;
        }
        (weighted_segments / total * threads.saturating_add(SPARE_SEGMENTS) as f64).min(total / 2.0)
    }

    /// Whether a unit can be quicker for a thread that has just counted the one before it.
    pub(crate) fn shares_work(&self) -> bool {
        matches!(self.units, Units::Checkerboard(Layout::Cuts(_)))
    }

    /// The cuts of this unit's walk from it on. Any other unit stands alone.
    pub(crate) fn rest_of_walk(&self, first: u64) -> usize {
        let Some(Layout::Cuts(walks)) = self.layout() else { return 1 };
        let (walk, step) = walks.locate(first);
        walk.cuts.len() - step
    }

    /// The unit's size, if it is a cut.
    pub(crate) fn cut_shape(&self, unit: u64) -> Option<Shape> {
        let Layout::Cuts(walks) = self.layout()? else { return None };
        Some(walks.locate(unit).0.shape())
    }

    /// Whether a device would count the unit by its own kernels.
    pub(crate) fn suits_devices(&self, unit: u64) -> bool {
        let shape = match self.layout() {
            Some(Layout::Tiles(tiling)) => Some(tiling.shape(self.order.position(unit))),
            _ => self.cut_shape(unit),
        };
        shape.is_some_and(|it| checkerboard::colours::have_tails(self.board.size(), it.odd_queens))
    }

    pub(crate) fn layout(&self) -> Option<&Layout> {
        if let Units::Checkerboard(layout) = &self.units { Some(layout) } else { None }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(formatter)
    }
}
