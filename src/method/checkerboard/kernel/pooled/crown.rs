//! From the trunk's last level to the cells: each head's list for each branch, which is never stored.

use std::arch::x86_64::__m512i;

use bytemuck::{Zeroable, cast_slice_mut};

use super::branches::MOST_ROWS;
use super::cells::Lane;
use super::heads::{Heads, TAILS, Tails};
use super::join::{Counts, LONGEST, ROW, WORD, join};
use super::sift::{BLOCK, Loose, sift};
use super::tree::{MOST_BRANCHES, Taker, Tree};
use super::trunk::Level;
use crate::method::checkerboard::kernel::storage::Pages;
use crate::search::bytes::prefetch;

/// A head has a tail for each two of at most 15 columns.
const MOST_TAILS: usize = usize::div_ceil(15 * 14 / 2, TAILS);
const LOOSE_BYTES: usize = MOST_BRANCHES * size_of::<Loose<ROW>>();
const PLANE_BYTES: usize = LONGEST / WORD * MOST_ROWS * size_of::<__m512i>();
pub(super) const SCRATCH_BYTES: usize =
    LOOSE_BYTES + PLANE_BYTES + MOST_TAILS * size_of::<Counts>();

/// So many blocks always fit a list that is at most half full.
const BLOCKS_AT_ONCE: usize = LONGEST / 2 / BLOCK;
/// The last parents of the heads follow each other, so the vector that lies this far ahead is needed soon.
const PREFETCH: usize = 256;

#[derive(Default)]
pub(super) struct Crown {
    loose: Pages,
    planes: Pages,
    /// They are zero between heads.
    counts: Vec<Counts>,
}

/// One head's list for each branch.
struct Lists<'a> {
    loose: &'a mut [Loose<ROW>],
    lens: [usize; MOST_BRANCHES],
}

impl Crown {
    pub(super) fn prepare(&mut self) {
        self.loose.grow(LOOSE_BYTES);
        self.planes.grow(PLANE_BYTES);
        self.counts.resize(MOST_TAILS, Zeroable::zeroed());
    }

    /// Adds to the lane all that follows from the trunk's `last` level.
    #[target_feature(
        enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi2,popcnt"
    )]
    pub(super) fn count<const BYTES: usize>(
        &mut self,
        (heads, tree): (&Heads, &Tree),
        last: &Level,
        lane: &mut Lane<'_>,
    ) {
        let Self { loose, planes, counts } = self;
        let mut lists = Lists { loose: &mut cast_slice_mut(loose)[..MOST_BRANCHES], lens: [0; _] };
        let planes = cast_slice_mut(planes);
        for (parents, span) in heads.ladder.level(tree.trunk.len() + 1).zip(&heads.spans) {
            let (tails, mut room) = (&heads.tails[span.clone()], LONGEST / BLOCK);
            for (place, &entry) in (1..).zip(parents) {
                let (vectors, column) = last.parent(entry);
                // The other parents were mostly read for a recent head, and are still in the cache.
                let is_far = place == parents.len();
                for blocks in vectors.as_chunks::<BYTES>().0.chunks(BLOCKS_AT_ONCE) {
                    // Only very long lists take several rounds.
                    if room < blocks.len() {
                        if lists.lens.iter().any(|&len| len > LONGEST / 2) {
                            lists.try_tails::<BYTES>((tree, tails), (planes, counts), lane);
                        }
                        room = BLOCKS_AT_ONCE;
                    }
                    room -= blocks.len();
                    lists.extend(blocks, is_far, &tree.takers[column]);
                }
            }
            lists.try_tails::<BYTES>((tree, tails), (planes, counts), lane);
        }
    }
}

impl Lists<'_> {
    /// Sifts a parent's blocks for each branch that takes its column.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,popcnt")]
    fn extend<const BYTES: usize>(
        &mut self,
        blocks: &[[__m512i; BYTES]],
        is_far: bool,
        takers: &[Taker],
    ) {
        for takers in takers.chunks(4) {
            match takers.len() {
                1 => self.extend_together::<BYTES, 1>(blocks, is_far, takers),
                2 => self.extend_together::<BYTES, 2>(blocks, is_far, takers),
                3 => self.extend_together::<BYTES, 3>(blocks, is_far, takers),
                _ => self.extend_together::<BYTES, 4>(blocks, is_far, takers),
            }
        }
    }

    /// These few share each block's loads, and keep their lengths in registers.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,popcnt")]
    fn extend_together<const BYTES: usize, const TAKERS: usize>(
        &mut self,
        blocks: &[[__m512i; BYTES]],
        is_far: bool,
        takers: &[Taker],
    ) {
        let (loose, takers) = (&mut self.loose[..MOST_BRANCHES], &takers[..TAKERS]);
        // The remainder lets the compiler drop its bounds checks.
        let branch = |taker: usize| takers[taker].branch % MOST_BRANCHES;
        let mut lens: [usize; TAKERS] = std::array::from_fn(|taker| self.lens[branch(taker)]);
        for block in blocks {
            if is_far {
                (0..BYTES).for_each(|byte| prefetch(block, PREFETCH + byte));
            }
            unrolled!(taker < TAKERS, {
                let list = (&mut loose[branch(taker)], lens[taker]);
                lens[taker] = sift::<BYTES, ROW>(block, &takers[taker].queen, list);
            });
        }
        unrolled!(taker < TAKERS, { self.lens[branch(taker)] = lens[taker] });
    }

    /// Empties the lists into the cells.
    #[inline(never)]
    #[target_feature(
        enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi2,popcnt"
    )]
    fn try_tails<const BYTES: usize>(
        &mut self,
        (tree, tails): (&Tree, &[Tails]),
        (planes, counts): (&mut [__m512i], &mut [Counts]),
        lane: &mut Lane<'_>,
    ) {
        let mut has_counts = false;
        for ((branch, list), len) in tree.branches.iter().zip(&*self.loose).zip(&mut self.lens) {
            if *len > 0 {
                join::<BYTES>(branch, (list, std::mem::take(len)), tails, (planes, counts));
                has_counts = true;
            }
        }
        if has_counts {
            lane.add(tails, counts);
        }
    }
}
