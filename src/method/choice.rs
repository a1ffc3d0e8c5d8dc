//! Which plan a new count gets.

use super::checkerboard::Edition;
use super::{Method, PlanId, rows};
use crate::board::{Board, bits};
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
        let checkerboard = Self::Checkerboard(Edition::NEWEST.fastest_for(board));
        match (method, split) {
            (Method::Checkerboard, Some(_)) => Err(Error::SplitNeedsRows),
            (Method::Checkerboard, None) => Ok(checkerboard),
            (Method::Auto, None) if checkerboard_is_faster(board) => Ok(checkerboard),
            (_, split) => {
                Ok(Self::Rows { split: split.unwrap_or_else(|| rows::default_split(board)) })
            }
        }
    }

    /// This choice, and then every plan that an earlier release may have chosen in its place.
    pub(crate) fn with_former_choices(self, board: &Board) -> Vec<Self> {
        let has_checkerboard = self.method() == Method::Checkerboard
            || !board.is_open() && board.size() >= CHECKERBOARD_FROM;
        let editions = Edition::all()
            .filter(|_| has_checkerboard)
            .map(|it| Self::Checkerboard(it.fastest_for(board)));
        let rows =
            (!board.is_open()).then_some(Self::Rows { split: rows::usual_split(board.size()) });
        [self].into_iter().chain(editions).chain(rows).collect()
    }
}

fn checkerboard_is_faster(board: &Board) -> bool {
    board.size() >= CHECKERBOARD_FROM
        && (board.is_open() || rows::sampled_nodes(board) > checkerboard_nodes(board))
}

/// The nodes that `rows` searches in the time that `checkerboard` takes. It is fitted to `benches/choice.rs`.
fn checkerboard_nodes(board: &Board) -> f64 {
    let size = board.size();
    let open = (0..size).map(|row| bits::len(board.open_in_row(row))).sum::<usize>() as f64
        / (size * size) as f64;
    let symmetry = if board.is_symmetric() { 6.0 } else { 1.0 };
    5e10 / symmetry * 5.6f64.powi(size as i32 - 20) * open
}
