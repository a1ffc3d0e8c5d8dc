//! The plain search, as a worker. It shares no kernel with the others.

use std::sync::Arc;
use std::time::Instant;

use super::stint::count_shared;
use super::{Fit, Give, Halt, Probe, Profile, Search, Stint, Worker, pieces};
use crate::method::checkerboard::{self, Tile};
use crate::method::{Method, Piece, Plan, rows};
use crate::search::{CancelToken, Stopped};

pub(crate) struct Plain {
    pub(crate) plan: Arc<Plan>,
    pub(crate) threads: usize,
}

impl Plain {
    fn count_piece(&self, piece: &Piece, stop: &CancelToken) -> Result<u128, Stopped> {
        let board = self.plan.board();
        let recount = |tile: &Tile| checkerboard::recount(board, tile, stop);
        match piece {
            Piece::Subtree(subtree) => rows::recount(board, subtree, stop),
            Piece::Tile(tile) => recount(tile),
            Piece::Cut(cut) => cut.tiles().iter().map(recount).sum(),
        }
    }
}

impl Worker for Plain {
    fn profile(&self) -> Profile {
        // A tile takes hours, and only whole units are saved. So all threads share one.
        let is_shared = self.plan.id().method() == Method::Checkerboard;
        Profile {
            search: Search::Plain,
            threads: self.threads,
            stints_at_once: if is_shared { 1 } else { self.threads },
            // A unit whose recount differs is also counted fast.
            bytes: Fit::roomy(&self.plan, self.threads).bytes(),
            device_bytes: None,
        }
    }

    fn stint(&self, _first: u64) -> Stint {
        Stint::SINGLE
    }

    /// It shares no work within a piece, so it loses nothing by the smallest.
    fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        match piece {
            Piece::Subtree(subtree) => {
                rows::split(self.plan.board(), subtree).map(|all| pieces(all, Piece::Subtree))
            }
            Piece::Tile(tile) => {
                checkerboard::split_finely(tile).map(|all| pieces(all, Piece::Tile))
            }
            Piece::Cut(cut) => Some(pieces(cut.tiles(), Piece::Tile)),
        }
    }

    fn count(&self, units: &[u64], stop: &CancelToken, give: Give<'_>) -> Result<(), Halt> {
        let count = |piece: &Piece| self.count_piece(piece, stop);
        for &unit in units {
            give(count_shared((self, &self.plan), unit, &count, stop)?)?;
        }
        Ok(())
    }

    /// Its pieces are short.
    fn probe(&self, piece: &Piece, _: Probe, stop: &CancelToken) -> Result<f64, Halt> {
        let start = Instant::now();
        self.count_piece(piece, stop)?;
        Ok(start.elapsed().as_secs_f64())
    }
}
