//! Method `rows`: one queen a row, on three masks.
//!
//! Each legal placement of the first few rows is an independent subtree. Mirror symmetry
//! halves them: the first queen stays in the left half and counts twice, and if it stands
//! on the centre column of an odd board, the second one does.

mod kernel;
mod size;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use self::kernel::CountSubtree;
pub(crate) use self::size::{default_split, sampled_nodes, usual_split};
use crate::board::{Board, MAX_SIZE, bits};
use crate::search::plain::{self, Row};
use crate::search::vector::{Masks, Search};
use crate::search::{Backend, CancelToken, Stopped};

/// A subtree with more nodes than this is split, so that idle threads can steal parts.
const PIECE_NODES: f64 = 1e7;

/// The solutions that extend one placement of the first rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subtree {
    /// The column of the queen on each of the first `depth` rows.
    columns: [u8; MAX_SIZE],
    depth: u8,
    /// 2 if it also stands for its mirror image.
    pub(super) weight: u8,
}

impl Subtree {
    pub(super) const WHOLE: Self = Self { columns: [0; MAX_SIZE], depth: 0, weight: 1 };

    pub(super) fn queens(&self) -> &[u8] {
        &self.columns[..usize::from(self.depth)]
    }

    /// The free columns, and the squares of the next row that each kind of diagonal attacks.
    fn masks(&self, board: &Board) -> Masks<u32> {
        let empty = Masks { columns: bits::lowest(board.size()), left: 0, right: 0 };
        self.queens().iter().map(|column| 1u32 << column).fold(empty, |masks, queen| Masks {
            columns: masks.columns ^ queen,
            left: (masks.left | queen) << 1,
            right: (masks.right | queen) >> 1,
        })
    }

    /// The rough size of the search: each row's open squares now, less the share that the
    /// queens between would take if they fell at random.
    pub(super) fn nodes(&self, board: &Board) -> f64 {
        let (masks, rows) = (self.masks(board), usize::from(self.depth)..board.size());
        let (columns, diagonals) = (rows.len() as f64, 1.4 * board.size() as f64);
        let (mut level, mut nodes) = (1.0, 0.0);
        for (between, row) in rows.enumerate() {
            let open = board.open_in_row(row)
                & masks.columns
                & !(masks.left << between | masks.right >> between);
            let is_spared =
                (1.0 - between as f64 / columns) * (1.0 - between as f64 / diagonals).powi(2);
            // A fixed queen's attacks are already in the board, so nothing can take its square.
            level *= if open.is_power_of_two() && open == board.open_in_row(row) {
                1.0
            } else {
                f64::from(open.count_ones()) * is_spared
            };
            nodes += level;
        }
        nodes
    }

    fn with_queen(mut self, column: usize, weight: u8) -> Self {
        self.columns[usize::from(self.depth)] = column as u8;
        Self { depth: self.depth + 1, weight, ..self }
    }

    /// The subtrees one row down, from left to right.
    fn children(self, board: &Board) -> impl Iterator<Item = Self> {
        let masks = self.masks(board);
        let open = board.open_in_row(usize::from(self.depth))
            & masks.columns
            & !(masks.left | masks.right);
        // Only a placement that is its own mirror image still has weight 1 on an open board.
        let mirrored = self.weight == 1 && board.is_open();
        bits::members(open).filter_map(move |column| match (2 * column + 1).cmp(&board.size()) {
            Ordering::Less if mirrored => Some(self.with_queen(column, 2)),
            Ordering::Greater if mirrored => None,
            _ => Some(self.with_queen(column, self.weight)),
        })
    }
}

/// The subtrees below the first `depth` rows in lexicographic order, unless some row on the
/// way has more than `limit`.
pub(crate) fn subtrees(board: &Board, depth: usize, limit: usize) -> Option<Vec<Subtree>> {
    (0..depth).try_fold(vec![Subtree::WHOLE], |parents, _| {
        let children: Vec<Subtree> =
            parents.iter().flat_map(|parent| parent.children(board)).take(limit + 1).collect();
        (children.len() <= limit).then_some(children)
    })
}

pub(crate) fn split(board: &Board, subtree: &Subtree) -> Option<Vec<Subtree>> {
    (subtree.nodes(board) > PIECE_NODES).then(|| subtree.children(board).collect())
}

pub(crate) fn count(
    board: &Board,
    subtree: &Subtree,
    backend: Backend,
    search: &mut Search,
    cancel: &CancelToken,
) -> Result<u128, Stopped> {
    let (first_row, masks) = (usize::from(subtree.depth), subtree.masks(board));
    let solutions = backend.run(CountSubtree { board, first_row, masks, search, cancel })?;
    Ok(solutions * u128::from(subtree.weight))
}

/// The same as [`count`], by the plain search.
pub(crate) fn recount(
    board: &Board,
    subtree: &Subtree,
    cancel: &CancelToken,
) -> Result<u128, Stopped> {
    let row = |index: usize| {
        let allowed = subtree.queens().get(index).map_or(!0, |column| 1 << column);
        Row { index, open: board.open_in_row(index) & allowed }
    };
    let rows: Vec<Row> = (0..board.size()).map(row).collect();
    let mut total = 0;
    plain::for_each_placement(&rows, cancel, &mut |_| total += u128::from(subtree.weight))?;
    Ok(total)
}
