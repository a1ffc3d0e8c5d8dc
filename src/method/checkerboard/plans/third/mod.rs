//! Plan `checkerboard-3`. A unit is one cut of a walk round the ring of rows.
//!
//! Its weights are those of `checkerboard-2`, with ranks that no turn of the ring changes:
//!
//! ```text
//! w((|a|, leader a), (|not a|, leader not a)) · w(rank a, rank b) · w(rank a, max(rank c, rank d))
//! ```
//!
//! Only an open board of even size looks the same from every cut. Others get the tiles of `checkerboard-2`.

mod families;
mod mixing;
mod ranking;

use std::sync::Arc;

use self::families::Cubes;
use super::second;
use crate::board::Board;
use crate::board::bits::{self, EVEN};
use crate::method::checkerboard::layout::{Design, Layout, Walk, Walks};
use crate::method::checkerboard::terms::{pair_weight, ring};

/// A walk has only the sets up to its own rank. So that its families are still nearly full, the
/// sets are dealt afresh for each of this many tiers of ranks.
const TIERS: usize = 8;

pub(super) const DESIGN: Design = Design {
    lay_out,
    // A smaller board's walks have too few lanes, and the cells of a larger one do not fit in memory.
    improves: |board| is_torus(board) && (22..=30).contains(&board.size()),
};

fn is_torus(board: &Board) -> bool {
    board.is_open() && board.size() > 0 && board.size().is_multiple_of(2)
}

fn lay_out(board: &Board) -> Layout {
    if !is_torus(board) {
        return (second::DESIGN.lay_out)(board);
    }
    let size = board.size();
    let classes = (size.div_ceil(4)..=size / 2).map(|queens| class_walks(size, queens));
    Layout::Cuts(Walks::new(size, mixing::mix(classes)))
}

/// The rows in which a family's members differ. Each member has three of them.
///
/// Seven give families of up to 35, which suit the colour with more queens. Six give up to 20, whose
/// complements are a family too, and whose tables fit in 2 GB at n = 30.
fn free_rows(size: usize, queens: usize) -> usize {
    if 4 * queens == size || (size, queens) == (30, 8) { 6 } else { 7 }
}

/// The walks in which this number of light queens stand on odd rows.
fn class_walks(size: usize, queens: usize) -> Vec<Walk> {
    let ranks = Arc::new(ranking::rank(size, queens));
    let cubes = Cubes::new(size, queens, free_rows(size, queens));
    let key = |rows: u32| (bits::len(rows), ring::leader(rows, size));
    let mut walks = Vec::new();
    for tier in 0..TIERS {
        let [first, end] = [tier, tier + 1].map(|tier| tier * ranks.len() / TIERS);
        let families = cubes.deal(ranks.sets(0..end));
        for &even_rows in ranks.sets(first..end) {
            let other_rows = bits::lowest(size) & EVEN & !even_rows;
            let own_weight = pair_weight(key(even_rows).cmp(&key(other_rows)));
            if own_weight == 0 || ring::leader(even_rows, size) != even_rows {
                continue;
            }
            let (rank, cuts) = (ranks.of(even_rows), ring::arc(even_rows, size));
            let walk = |family: &Arc<[u32]>| Walk {
                even_rows,
                family: Arc::clone(family),
                members: family.iter().filter(|&&rows| ranks.of(rows) <= rank).count(),
                cuts: cuts.clone(),
                own_weight,
                ranks: Arc::clone(&ranks),
            };
            walks.extend(families.iter().map(walk).filter(|walk| walk.members > 0));
        }
    }
    walks
}
