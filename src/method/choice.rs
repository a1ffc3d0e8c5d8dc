//! Which plan a new count gets.

use super::checkerboard::Edition;
use super::rows::{self, Subtree};
use super::{Method, PlanId};
use crate::board::Board;
use crate::error::Error;

/// Below this size, `rows` is done before `checkerboard` has made its tables.
const CHECKERBOARD_FROM: usize = 15;

impl PlanId {
    /// The current plan for what the user asked. A split selects `rows`.
    pub(crate) fn choose(
        board: &Board,
        method: Method,
        split: Option<usize>,
    ) -> Result<Self, Error> {
        Self::choose_as_of(Edition::NEWEST, board, method, split)
    }

    /// What a release would choose whose newest checkerboard was `edition`.
    pub(crate) fn choose_as_of(
        edition: Edition,
        board: &Board,
        method: Method,
        split: Option<usize>,
    ) -> Result<Self, Error> {
        let edition = edition.fastest_for(board);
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
    let symmetry = if edition.uses_symmetry(board) { 6.0 } else { 1.0 };
    let cost_in_nodes = || 5e10 / symmetry * 5.6f64.powi(board.size() as i32 - 20);
    board.size() >= CHECKERBOARD_FROM
        && (board.is_open() || Subtree::WHOLE.nodes(board) > cost_in_nodes())
}
