//! From the trunk's last level to the cells: each head's list for each branch, which is never stored.

use std::arch::x86_64::__m512i;

use bytemuck::{Zeroable, cast_slice_mut};

use super::branches::MOST_ROWS;
use super::cells::Lane;
use super::heads::{Heads, TAILS, Tails};
use super::join::{Counts, LONGEST, ROW, WORD, join};
use super::sift::{BLOCK, Loose, fetch, sift};
use super::tree::{MOST_BRANCHES, Tree};
use super::trunk::Level;
use crate::method::checkerboard::kernel::storage::Pages;

/// A head has a tail for each two of at most 15 columns.
const MOST_TAILS: usize = usize::div_ceil(15 * 14 / 2, TAILS);
const LOOSE_BYTES: usize = MOST_BRANCHES * size_of::<Loose<ROW>>();
const PLANE_BYTES: usize = LONGEST / WORD * MOST_ROWS * size_of::<__m512i>();
pub(super) const SCRATCH_BYTES: usize =
    LOOSE_BYTES + PLANE_BYTES + MOST_TAILS * size_of::<Counts>();

#[derive(Default)]
pub(super) struct Crown {
    loose: Pages,
    /// Each branch's placements. Between heads, these and the counts are zero.
    lens: [usize; MOST_BRANCHES],
    planes: Pages,
    counts: Vec<Counts>,
}

impl Crown {
    pub(super) fn prepare(&mut self) {
        self.loose.grow(LOOSE_BYTES);
        self.planes.grow(PLANE_BYTES);
        self.counts.resize(MOST_TAILS, Zeroable::zeroed());
    }

    /// Adds to the lane all that follows from the trunk's `last` level.
    #[inline(never)]
    #[target_feature(
        enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi2,popcnt"
    )]
    pub(super) fn count<const BYTES: usize>(
        &mut self,
        (heads, tree): (&Heads, &Tree),
        last: &Level,
        lane: &mut Lane<'_>,
    ) {
        for (parents, span) in heads.ladder.level(tree.trunk.len() + 1).zip(&heads.spans) {
            let (tails, mut room) = (&heads.tails[span.clone()], LONGEST / BLOCK);
            for &entry in parents {
                let (vectors, column) = last.parent(entry);
                let mut blocks = vectors.as_chunks::<BYTES>().0;
                while !blocks.is_empty() {
                    // Only very long lists take several rounds.
                    if room == 0 {
                        room = (LONGEST - self.lens.iter().max().unwrap_or(&0)) / BLOCK;
                        if room < LONGEST / BLOCK / 4 {
                            self.try_tails::<BYTES>(tree, tails, lane);
                            room = LONGEST / BLOCK;
                        }
                    }
                    let now;
                    (now, blocks) = blocks.split_at(blocks.len().min(room));
                    room -= now.len();
                    let loose =
                        &mut cast_slice_mut::<u8, Loose<ROW>>(&mut self.loose)[..MOST_BRANCHES];
                    for block in now {
                        let fetched = fetch::<BYTES>(block);
                        for (branch, queen) in &tree.takers[column] {
                            let branch = *branch % MOST_BRANCHES;
                            self.lens[branch] = sift(
                                (block, &fetched),
                                queen,
                                (&mut loose[branch], self.lens[branch]),
                            );
                        }
                    }
                }
            }
            self.try_tails::<BYTES>(tree, tails, lane);
        }
    }

    /// Empties the branches' lists into the cells.
    #[inline(never)]
    #[target_feature(
        enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi2,popcnt"
    )]
    fn try_tails<const BYTES: usize>(&mut self, tree: &Tree, tails: &[Tails], lane: &mut Lane<'_>) {
        let (loose, planes) =
            (cast_slice_mut::<u8, Loose<ROW>>(&mut self.loose), cast_slice_mut(&mut self.planes));
        let mut has_counts = false;
        for ((branch, list), len) in tree.branches.iter().zip(&*loose).zip(&mut self.lens) {
            if *len > 0 {
                join::<BYTES>(
                    branch,
                    (list, std::mem::take(len)),
                    tails,
                    (planes, &mut self.counts),
                );
                has_counts = true;
            }
        }
        if has_counts {
            lane.add(tails, &mut self.counts);
        }
    }
}
