//! A unit, or a part of one, and the ways to count it.

use std::time::Instant;

use super::Plan;
use crate::method::checkerboard::kernel::tile::{self, CountTile, ProbeTile};
use crate::method::checkerboard::kernel::walk::{self, CountCut, ProbeCut};
use crate::method::checkerboard::{self, Cut, Tile};
use crate::method::rows::{self, Subtree};
use crate::search::vector::Search;
use crate::search::{Backend, CancelToken, Stopped};

/// A unit, or a part of one.
#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Subtree(Subtree),
    Tile(Tile),
    Cut(Cut),
}

/// One thread's memory, kept from piece to piece.
#[derive(Default)]
pub(crate) struct Workspace {
    rows: Search,
    tile: tile::Workspace,
    walk: walk::Workspace,
}

/// Which random part of a piece's work to time, and in what state.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub(crate) seed: u64,
    /// Whether the thread would just have counted the unit before.
    pub(crate) is_warm: bool,
}

impl Plan {
    /// Smaller pieces with the same sum, or `None` if this one is to be counted whole.
    pub(crate) fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        Some(match piece {
            Piece::Subtree(subtree) => {
                rows::split(&self.board, subtree)?.into_iter().map(Piece::Subtree).collect()
            }
            Piece::Tile(tile) => checkerboard::split_tile(&self.board, tile, self.room)?
                .into_iter()
                .map(Piece::Tile)
                .collect(),
            Piece::Cut(cut) => checkerboard::split_cut(cut, self.room)?.map(Piece::Cut).into(),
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
        let (board, tuning) = (&self.board, self.room.tuning());
        match piece {
            Piece::Subtree(subtree) => {
                rows::count(board, subtree, backend, &mut workspace.rows, cancel)
            }
            Piece::Tile(tile) => backend.run(CountTile {
                board,
                tile,
                tuning,
                workspace: &mut workspace.tile,
                cancel,
            }),
            Piece::Cut(cut) => {
                backend.run(CountCut { board, cut, tuning, workspace: &mut workspace.walk, cancel })
            }
        }
    }

    /// Estimates the seconds that [`count`](Self::count) takes, from a random part of its work.
    pub(crate) fn probe(
        &self,
        (piece, Probe { seed, is_warm }): (&Piece, Probe),
        backend: Backend,
        workspace: &mut Workspace,
        cancel: &CancelToken,
    ) -> Result<f64, Stopped> {
        let (board, tuning, start) = (&self.board, self.room.tuning(), Instant::now());
        match piece {
            // A subtree that does not split is short.
            Piece::Subtree(_) => {
                self.count(piece, backend, workspace, cancel).map(|_| start.elapsed().as_secs_f64())
            }
            Piece::Tile(tile) => {
                let task =
                    CountTile { board, tile, tuning, workspace: &mut workspace.tile, cancel };
                backend.run(ProbeTile { task, seed })
            }
            Piece::Cut(cut) => {
                let task = CountCut { board, cut, tuning, workspace: &mut workspace.walk, cancel };
                backend.run(ProbeCut { task, is_warm, seed })
            }
        }
    }

    /// As [`split`](Self::split), for the plain search, which shares no work within a piece.
    pub(crate) fn split_finely(&self, piece: &Piece) -> Option<Vec<Piece>> {
        let tiles = match piece {
            Piece::Subtree(_) => return self.split(piece),
            Piece::Tile(tile) => checkerboard::split_finely(tile)?,
            Piece::Cut(cut) => cut.tiles(),
        };
        Some(tiles.into_iter().map(Piece::Tile).collect())
    }

    /// The subtotal of any piece, by the plain search.
    pub(crate) fn recount(&self, piece: &Piece, cancel: &CancelToken) -> Result<u128, Stopped> {
        let recount = |tile: &Tile| checkerboard::recount(&self.board, tile, cancel);
        match piece {
            Piece::Subtree(subtree) => rows::recount(&self.board, subtree, cancel),
            Piece::Tile(tile) => recount(tile),
            Piece::Cut(cut) => cut.tiles().iter().map(recount).sum(),
        }
    }
}
