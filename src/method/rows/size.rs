//! The size of a board's whole search, and how many rows to split it on.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::{PIECE_NODES, Subtree, subtrees};
use crate::board::Board;

/// This many random paths give the size to about a tenth, in a few milliseconds.
const PATHS: u32 = 4000;
/// Eight for each of 64 threads.
const ENOUGH_SUBTREES: usize = 512;

/// Knuth's estimate of the nodes: a random path stands for the product of its choices.
/// The seed is fixed, so that the shards of a count all choose one plan.
pub(crate) fn sampled_nodes(board: &Board) -> f64 {
    let (mut random, mut nodes) = (Pcg64::seed_from_u64(0), 0.0);
    for _ in 0..PATHS {
        let (mut subtree, mut paths) = (Subtree::WHOLE, 1.0);
        while subtree.queens().len() < board.size()
            && let children @ [_, ..] = &Vec::from_iter(subtree.children(board))[..]
        {
            paths *= children.len() as f64;
            nodes += paths;
            subtree = children[random.next_u32() as usize % children.len()];
        }
    }
    nodes / f64::from(PATHS)
}

/// The number of rows that define a subtree of an open board.
pub(crate) fn usual_split(size: usize) -> usize {
    match size {
        ..=20 => size.min(2),
        21..=23 => 3,
        _ => 4,
    }
}

/// Fixed queens and blocked squares can leave the first rows few choices.
pub(crate) fn default_split(board: &Board) -> usize {
    let usual = usual_split(board.size());
    if board.is_open() || Subtree::WHOLE.nodes(board) <= PIECE_NODES {
        return usual;
    }
    (usual..board.size())
        .find(|&split| subtrees(board, split, ENOUGH_SUBTREES).is_none())
        .unwrap_or(usual)
}
