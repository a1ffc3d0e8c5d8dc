//! A board's units, whichever method made them.

use std::fmt;
use std::time::Instant;

use super::checkerboard::{self, Edition, Layout, Room, Tile, kernel};
use super::order::Order;
use super::rows::{self, Subtree};
use super::{Method, PlanId};
use crate::board::Board;
use crate::error::Error;
use crate::search::vector::Search;
use crate::search::{Backend, CancelToken, Stopped};

/// Keeps a checkpoint small, and a plan quick to make.
pub(crate) const MAX_UNITS: usize = 2_000_000;
/// Below this size, `rows` is done before `checkerboard` has made its tables.
const CHECKERBOARD_FROM: usize = 15;
/// What a run needs besides its tables, with room to spare.
const BASE_BYTES: u64 = 8 << 20;
const BYTES_PER_THREAD: u64 = 2 << 20;
const BYTES_PER_UNIT: u64 = 100;

/// A fast core's time for one node of the search by rows.
const SECONDS_PER_NODE: f64 = 2e-10;

pub(crate) struct Plan {
    board: Board,
    id: PlanId,
    units: Units,
    order: Order,
}

enum Units {
    Subtrees(Vec<Subtree>),
    Tiles(Layout, Room),
}

/// A unit, or a part of one.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Subtree(Subtree),
    Tile(Tile),
}

/// One thread's memory, kept from piece to piece.
#[derive(Default)]
pub(crate) struct Workspace {
    rows: Search,
    checkerboard: kernel::Workspace,
}

impl PlanId {
    /// The current plan for what the user asked. A split selects `rows`.
    pub(crate) fn choose(
        board: &Board,
        method: Method,
        split: Option<usize>,
    ) -> Result<Self, Error> {
        Self::choose_as_of(Edition::Second, board, method, split)
    }

    /// What a release would choose whose newest checkerboard was `edition`.
    pub(crate) fn choose_as_of(
        edition: Edition,
        board: &Board,
        method: Method,
        split: Option<usize>,
    ) -> Result<Self, Error> {
        match (method, split) {
            (Method::Checkerboard, Some(_)) => Err(Error::SplitNeedsRows),
            (Method::Checkerboard, None) => Ok(Self::Checkerboard(edition)),
            (Method::Auto, None) if checkerboard_is_faster(board, edition) => {
                Ok(Self::Checkerboard(edition))
            }
            (_, split) => {
                Ok(Self::Rows { split: split.unwrap_or(rows::default_split(board.size())) })
            }
        }
    }
}

fn checkerboard_is_faster(board: &Board, edition: Edition) -> bool {
    // Blocked squares shrink the search by rows far more than they shrink the tables.
    let symmetry = if edition != Edition::First && board.is_symmetric() { 6.0 } else { 1.0 };
    let cost_in_nodes = || 5e10 / symmetry * 5.6f64.powi(board.size() as i32 - 20);
    board.size() >= CHECKERBOARD_FROM
        && (board.is_open() || Subtree::WHOLE.nodes(board) > cost_in_nodes())
}

impl Units {
    fn len(&self) -> u64 {
        match self {
            Self::Subtrees(subtrees) => subtrees.len() as u64,
            Self::Tiles(layout, _) => layout.tiles(),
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
                rows::subtrees(&board, split, MAX_UNITS)
                    .ok_or(Error::SplitTooFine { split, limit: MAX_UNITS })?,
            ),
            PlanId::Checkerboard(edition) => {
                let layout = Layout::new(&board, edition);
                let room = Room::most(size, &layout);
                Units::Tiles(layout, room)
            }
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
            Units::Tiles(layout, _) => Piece::Tile(layout.tile(position)),
        }
    }

    /// A model of the unit's seconds on a fast core. It is never 0, and may be retuned freely.
    pub(crate) fn cost(&self, number: u64) -> f64 {
        let position = self.order.position(number);
        match &self.units {
            Units::Subtrees(subtrees) => {
                SECONDS_PER_NODE * (1.0 + subtrees[position as usize].nodes(&self.board))
            }
            Units::Tiles(layout, _) => {
                checkerboard::cost(self.board.size(), layout.shape(position))
            }
        }
    }

    pub(crate) fn total_cost(&self, units: impl IntoIterator<Item = u64>) -> f64 {
        units.into_iter().map(|unit| self.cost(unit)).sum()
    }

    /// Smaller pieces with the same sum, or `None` if this one is to be counted whole.
    pub(crate) fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        Some(match piece {
            Piece::Subtree(subtree) => {
                rows::split(&self.board, subtree)?.into_iter().map(Piece::Subtree).collect()
            }
            Piece::Tile(tile) => checkerboard::split(&self.board, tile, self.room())?
                .into_iter()
                .map(Piece::Tile)
                .collect(),
        })
    }

    /// The subtotal of a piece that does not split.
    pub(crate) fn count(
        &self,
        piece: &Piece,
        backend: Backend,
        workspace: &mut Workspace,
        cancel: &CancelToken,
    ) -> Result<u128, Stopped> {
        match piece {
            Piece::Subtree(subtree) => {
                rows::count(&self.board, subtree, backend, &mut workspace.rows, cancel)
            }
            Piece::Tile(tile) => checkerboard::count(
                &self.board,
                tile,
                (backend, self.tuning()),
                &mut workspace.checkerboard,
                cancel,
            ),
        }
    }

    /// Estimates the seconds that [`count`](Self::count) takes, from a random part of its work.
    pub(crate) fn probe(
        &self,
        piece: &Piece,
        seed: u64,
        backend: Backend,
        workspace: &mut Workspace,
        cancel: &CancelToken,
    ) -> Result<f64, Stopped> {
        let Piece::Tile(tile) = piece else {
            // A subtree that does not split is short.
            let start = Instant::now();
            return self
                .count(piece, backend, workspace, cancel)
                .map(|_| start.elapsed().as_secs_f64());
        };
        let (board, workspace) = (&self.board, &mut workspace.checkerboard);
        let task = kernel::CountTile { board, tile, tuning: self.tuning(), workspace, cancel };
        backend.run(kernel::Probe { task, seed })
    }

    fn tuning(&self) -> kernel::Tuning {
        kernel::Tuning::new(kernel::fastest, self.room().script)
    }

    /// As [`split`](Self::split), for the plain search, which shares no work within a piece.
    pub(crate) fn split_finely(&self, piece: &Piece) -> Option<Vec<Piece>> {
        match piece {
            Piece::Subtree(_) => self.split(piece),
            Piece::Tile(tile) => {
                Some(checkerboard::split_finely(tile)?.into_iter().map(Piece::Tile).collect())
            }
        }
    }

    /// The subtotal of any piece, by the plain search.
    pub(crate) fn recount(&self, piece: &Piece, cancel: &CancelToken) -> Result<u128, Stopped> {
        match piece {
            Piece::Subtree(subtree) => rows::recount(&self.board, subtree, cancel),
            Piece::Tile(tile) => checkerboard::recount(&self.board, tile, cancel),
        }
    }

    fn room(&self) -> Room {
        match self.units {
            Units::Subtrees(_) => Room::default(),
            Units::Tiles(_, room) => room,
        }
    }

    /// An upper estimate of a whole run's memory, in bytes.
    pub(crate) fn memory(&self, threads: usize) -> u64 {
        self.base_bytes() + threads as u64 * (BYTES_PER_THREAD + self.room().bytes())
    }

    /// What a run needs whatever its threads.
    pub(crate) fn base_bytes(&self) -> u64 {
        BASE_BYTES + self.units() * BYTES_PER_UNIT
    }

    /// With the smallest pieces that are worth counting.
    pub(crate) fn least_bytes_per_thread(&self) -> u64 {
        BYTES_PER_THREAD
            + match &self.units {
                Units::Subtrees(_) => 0,
                Units::Tiles(layout, _) => Room::least(self.board.size(), layout).bytes(),
            }
    }

    /// Makes the pieces small enough for a thread to stay within `bytes`, if they can be.
    pub(crate) fn confine(&mut self, bytes: u64) {
        if let Units::Tiles(layout, room) = &mut self.units {
            *room = Room::within(self.board.size(), layout, bytes.saturating_sub(BYTES_PER_THREAD));
        }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(formatter)
    }
}
