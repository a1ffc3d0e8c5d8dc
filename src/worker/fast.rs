//! The CPU's vector kernels, as a worker.

use std::sync::Arc;
use std::time::Instant;

use super::per_thread::PerThread;
use super::stint::{count_in_step, count_shared, smallest_pieces};
use super::{Fit, Give, Halt, Probe, Profile, Search, Stint, Worker, pieces};
use crate::error::Error;
use crate::method::checkerboard::kernel::tile::{self, CountTile, ProbeTile};
use crate::method::checkerboard::kernel::walk::{self, CountCut, ProbeCut};
use crate::method::{Piece, Plan, rows};
use crate::search::{Backend, CancelToken, SimdLevel, Stopped, vector};

pub(crate) struct Fast {
    plan: Arc<Plan>,
    fit: Fit,
    backend: Backend,
    workspaces: PerThread<Workspace>,
}

/// One thread's memory, kept from piece to piece.
#[derive(Default)]
struct Workspace {
    rows: vector::Search,
    tile: tile::Workspace,
    walk: walk::Workspace,
}

impl Fast {
    pub(crate) fn new(plan: &Arc<Plan>, fit: Fit, level: Option<SimdLevel>) -> Result<Self, Error> {
        Ok(Self {
            plan: Arc::clone(plan),
            fit,
            backend: Backend::new(level.unwrap_or_else(SimdLevel::best))?,
            workspaces: (0..fit.threads).map(|_| Workspace::default()).collect(),
        })
    }

    pub(crate) fn level(&self) -> SimdLevel {
        self.backend.level()
    }

    /// Any piece's subtotal, with nothing left for another thread to steal.
    pub(crate) fn count_alone(&self, piece: Piece, stop: &CancelToken) -> Result<u128, Stopped> {
        smallest_pieces(self, piece).iter().map(|piece| self.count_piece(piece, stop)).sum()
    }

    /// The piece must be one that does not split.
    fn count_piece(&self, piece: &Piece, cancel: &CancelToken) -> Result<u128, Stopped> {
        let (board, tuning) = (self.plan.board(), self.fit.room.tuning());
        let Workspace { rows, tile: tiles, walk } = &mut *self.workspaces.mine();
        match piece {
            Piece::Subtree(subtree) => rows::count(board, subtree, self.backend, rows, cancel),
            Piece::Tile(tile) => {
                self.backend.run(CountTile { board, tile, tuning, workspace: tiles, cancel })
            }
            Piece::Cut(cut) => {
                self.backend.run(CountCut { board, cut, tuning, workspace: walk, cancel })
            }
        }
    }
}

impl Worker for Fast {
    fn profile(&self) -> Profile {
        let (search, threads) = (Search::Fast(self.level()), self.workspaces.len());
        Profile {
            search,
            threads,
            stints_at_once: threads,
            bytes: self.fit.bytes(),
            device_bytes: None,
        }
    }

    fn stint(&self, first: u64) -> Stint {
        let is_whole = self.plan.cut_shape(first).map(|shape| self.fit.room.holds(shape));
        is_whole.map_or(Stint::SINGLE, |is_whole| Stint::along_walk(&self.plan, first, is_whole))
    }

    fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        let (board, room) = (self.plan.board(), self.fit.room);
        match piece {
            Piece::Subtree(subtree) => {
                rows::split(board, subtree).map(|all| pieces(all, Piece::Subtree))
            }
            Piece::Tile(tile) => room.split_tile(board, tile).map(|all| pieces(all, Piece::Tile)),
            Piece::Cut(cut) => room.split_cut(cut).map(|all| pieces(all, Piece::Cut)),
        }
    }

    fn count(&self, units: &[u64], stop: &CancelToken, give: Give<'_>) -> Result<(), Halt> {
        let count = |piece: &Piece| self.count_piece(piece, stop);
        match *units {
            [unit] => give(count_shared((self, &self.plan), unit, &count, stop)?),
            _ => count_in_step((self, &self.plan), units, |piece| Ok(count(piece)?), give),
        }
    }

    fn probe(&self, piece: &Piece, probe: Probe, cancel: &CancelToken) -> Result<f64, Halt> {
        let Probe { seed, is_warm, is_whole } = probe;
        let (board, tuning, start) = (self.plan.board(), self.fit.room.tuning(), Instant::now());
        Ok(match piece {
            Piece::Tile(tile) if !is_whole => {
                let workspace = &mut self.workspaces.mine().tile;
                let task = CountTile { board, tile, tuning, workspace, cancel };
                self.backend.run(ProbeTile { task, seed })
            }
            Piece::Cut(cut) if !is_whole => {
                let workspace = &mut self.workspaces.mine().walk;
                let task = CountCut { board, cut, tuning, workspace, cancel };
                self.backend.run(ProbeCut { task, is_warm, seed })
            }
            // A subtree that does not split is short.
            _ => self.count_piece(piece, cancel).map(|_| start.elapsed().as_secs_f64()),
        }?)
    }
}
