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

/// The nodes that `rows` searches in the time that `checkerboard` takes. `benches/choice.rs` shows the fit.
fn checkerboard_nodes(board: &Board) -> f64 {
    /// At n = 20, with no symmetry and nearly every square open.
    const NODES: f64 = 4.5e10;
    /// Its logarithm grows by the first with each step of n, and that step by twice the second.
    const GROWTH: [f64; 2] = [1.38, 0.028];
    /// What symmetry divides it by, and what fixed queens do, whose lines empty whole tables.
    const GAINS: [f64; 2] = [5.5, 1.4];
    let (size, steps) = (board.size(), board.size() as f64 - 20.0);
    let open = (0..size).map(|row| bits::len(board.open_in_row(row))).sum::<usize>();
    let share_open = open as f64 / (size * size) as f64;
    let nodes = NODES * ((GROWTH[0] + GROWTH[1] * steps) * steps).exp() * share_open.powi(3);
    let has_queen = (0..size).any(|row| board.open_in_row(row).is_power_of_two());
    let gains = GAINS.into_iter().zip([board.is_symmetric(), has_queen]);
    gains.filter(|&(_, applies)| applies).fold(nodes, |nodes, (gain, _)| nodes / gain)
}
