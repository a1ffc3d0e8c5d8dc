//! The CPU's vector kernels, as a worker.

use std::cell::{RefCell, RefMut};
use std::sync::Arc;

use thread_local::ThreadLocal;

use super::interface::{Halt, Probe, Worker, pieces};
use super::{Fit, Profile, Search};
use crate::error::Error;
use crate::method::checkerboard::Shape;
use crate::method::checkerboard::kernel::tile::{self, CountTile, ProbeTile};
use crate::method::checkerboard::kernel::walk::{self, CountCut, ProbeCut};
use crate::method::{Piece, Plan, rows};
use crate::search::{Backend, CancelToken, SimdLevel, vector};

pub(crate) struct Fast {
    plan: Arc<Plan>,
    fit: Fit,
    backend: Backend,
    /// Boxed, which keeps them off each other's cache lines.
    workspaces: ThreadLocal<Box<RefCell<Workspace>>>,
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
            workspaces: ThreadLocal::new(),
        })
    }

    fn workspace(&self) -> RefMut<'_, Workspace> {
        self.workspaces.get_or_default().borrow_mut()
    }
}

impl Worker for Fast {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn profile(&self) -> Profile {
        let (search, threads) = (Search::Fast(self.backend.level()), self.fit.threads);
        Profile {
            search,
            threads,
            segments_at_once: threads,
            bytes: self.fit.bytes(),
            device_bytes: None,
        }
    }

    fn holds(&self, shape: Shape) -> Option<bool> {
        Some(self.fit.budget.holds(shape))
    }

    fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        let (board, budget) = (self.plan.board(), self.fit.budget);
        match piece {
            Piece::Subtree(subtree) => {
                rows::split(board, subtree).map(|all| pieces(all, Piece::Subtree))
            }
            Piece::Tile(tile) => budget.split_tile(board, tile).map(|all| pieces(all, Piece::Tile)),
            Piece::Cut(cut) => budget.split_cut(cut).map(|all| pieces(all, Piece::Cut)),
        }
    }

    fn count_piece(&self, piece: &Piece, cancel: &CancelToken) -> Result<u128, Halt> {
        let (board, choice) = (self.plan.board(), self.fit.budget.choice());
        let Workspace { rows, tile: tiles, walk } = &mut *self.workspace();
        Ok(match piece {
            Piece::Subtree(subtree) => rows::count(board, subtree, self.backend, rows, cancel),
            Piece::Tile(tile) => {
                self.backend.run(CountTile { board, tile, choice, workspace: tiles, cancel })
            }
            Piece::Cut(cut) => {
                self.backend.run(CountCut { board, cut, choice, workspace: walk, cancel })
            }
        }?)
    }

    fn probe(&self, piece: &Piece, probe: Probe, cancel: &CancelToken) -> Result<f64, Halt> {
        let Probe { seed, is_warm, is_whole } = probe;
        let (board, choice) = (self.plan.board(), self.fit.budget.choice());
        match piece {
            Piece::Tile(tile) if !is_whole => {
                let workspace = &mut self.workspace().tile;
                let task = CountTile { board, tile, choice, workspace, cancel };
                Ok(self.backend.run(ProbeTile { task, seed })?)
            }
            Piece::Cut(cut) if !is_whole => {
                let workspace = &mut self.workspace().walk;
                let task = CountCut { board, cut, choice, workspace, cancel };
                Ok(self.backend.run(ProbeCut { task, is_warm, seed })?)
            }
            // A subtree that does not split is short.
            _ => self.time(piece, cancel),
        }
    }
}
