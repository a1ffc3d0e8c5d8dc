//! The plain search, as a worker. It shares no kernel with the others.

use std::sync::Arc;

use super::interface::{Halt, Worker, pieces};
use super::{Fit, Profile, Search};
use crate::method::checkerboard::{self, Tile};
use crate::method::{Method, Piece, Plan, rows};
use crate::search::CancelToken;

pub(crate) struct Plain {
    pub(crate) plan: Arc<Plan>,
    pub(crate) threads: usize,
}

impl Worker for Plain {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn profile(&self) -> Profile {
        // A tile takes hours, and only whole units are saved. So all threads share one.
        let is_shared = self.plan.id().method() == Method::Checkerboard;
        Profile {
            search: Search::Plain,
            threads: self.threads,
            segments_at_once: if is_shared { 1 } else { self.threads },
            // A unit whose recount differs is also counted fast.
            bytes: Fit::ample(&self.plan, self.threads).bytes(),
            device_bytes: None,
        }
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

    fn count_piece(&self, piece: &Piece, stop: &CancelToken) -> Result<u128, Halt> {
        let board = self.plan.board();
        let recount = |tile: &Tile| checkerboard::recount(board, tile, stop);
        Ok(match piece {
            Piece::Subtree(subtree) => rows::recount(board, subtree, stop),
            Piece::Tile(tile) => recount(tile),
            Piece::Cut(cut) => cut.tiles().iter().map(recount).sum(),
        }?)
    }
}
