//! From the trunk's last level to the cells: each head's list for each branch, which is never stored.

use std::arch::x86_64::__m512i;

use bytemuck::{Zeroable, cast_slice_mut};

use super::branches::MOST_ROWS;
use super::cells::Lane;
use super::heads::{Heads, TAILS, Tails};
use super::join::{Counts, LONGEST, ROW, WORD, join};
use super::sift::{BLOCK, Loose, fetch, sift};
use super::tree::{MOST_BRANCHES, Queen, Tree};
use super::trunk::Level;
use crate::method::checkerboard::kernel::storage::Pages;

/// A head has a tail for each two of at most 15 columns.
const MOST_TAILS: usize = usize::div_ceil(15 * 14 / 2, TAILS);
const PART: usize = LONGEST / 2 / BLOCK;
const LOOSE_BYTES: usize = MOST_BRANCHES * size_of::<Loose<ROW>>();
const PLANE_BYTES: usize = LONGEST / WORD * MOST_ROWS * size_of::<__m512i>();
pub(super) const SCRATCH_BYTES: usize =
    LOOSE_BYTES + PLANE_BYTES + MOST_TAILS * size_of::<Counts>();

#[derive(Default)]
pub(super) struct Crown {
    loose: Pages,
    planes: Pages,
    /// They are zero between heads.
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
        let Self { loose, planes, counts } = self;
        let loose = &mut cast_slice_mut::<u8, Loose<ROW>>(loose)[..MOST_BRANCHES];
        let (planes, mut lens) = (cast_slice_mut(planes), [0; MOST_BRANCHES]);
        for (parents, span) in heads.ladder.level(tree.trunk.len() + 1).zip(&heads.spans) {
            let (tails, mut room) = (&heads.tails[span.clone()], LONGEST / BLOCK);
            for (place, &entry) in parents.iter().enumerate() {
let is_far = place + 1 == parents.len();
                let (vectors, column) = last.parent(entry);
                for blocks in vectors.as_chunks::<BYTES>().0.chunks(PART) {
                    // Only very long lists take several rounds.
                    if room < blocks.len() {
                        if lens.iter().any(|&len| len > LONGEST / 2) {
                            try_tails::<BYTES>((tree, tails), (loose, &mut lens), (planes, counts), lane);
                        }
                        room = PART;
                    }
                    room -= blocks.len();
                    let mut takers = &tree.takers[column][..];
                    while !takers.is_empty() {
                        takers = match takers.len() {
                            1 => sift_for::<BYTES, 1>((blocks, is_far), takers, (loose, &mut lens)),
                            2 => sift_for::<BYTES, 2>((blocks, is_far), takers, (loose, &mut lens)),
                            3 => sift_for::<BYTES, 3>((blocks, is_far), takers, (loose, &mut lens)),
                            _ => sift_for::<BYTES, 4>((blocks, is_far), takers, (loose, &mut lens)),
                        };
                    }
                }
            }
            try_tails::<BYTES>((tree, tails), (loose, &mut lens), (planes, counts), lane);
        }
    }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,popcnt")]
fn sift_for<'a, const BYTES: usize, const QUEENS: usize>(
    (blocks, is_far): (&[[__m512i; BYTES]], bool),
    takers: &'a [(usize, Queen)],
    (lists, all_lens): (&mut [Loose<ROW>], &mut [usize; MOST_BRANCHES]),
) -> &'a [(usize, Queen)] {
    let (takers, others) = takers.split_at(QUEENS);
    let mut lens = [0; QUEENS];
    unrolled!(number < QUEENS, {
        let (branch, queen) = &takers[number];
        assert!(usize::from(queen.bytes[0]) < BYTES && usize::from(queen.bytes[1]) < BYTES);
        lens[number] = all_lens[branch % MOST_BRANCHES];
    });
    for block in blocks {
        let fetched = fetch::<BYTES>(block, is_far);
        unrolled!(number < QUEENS, {
            let (branch, queen) = &takers[number];
            lens[number] = sift((block, &fetched), queen, (&mut lists[branch % MOST_BRANCHES], lens[number]));
        });
    }
    unrolled!(number < QUEENS, { all_lens[takers[number].0 % MOST_BRANCHES] = lens[number] });
    others
}

/// Empties the branches' lists into the cells.
#[inline(never)]
#[target_feature(
    enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi2,popcnt"
)]
fn try_tails<const BYTES: usize>(
    (tree, tails): (&Tree, &[Tails]),
    (lists, lens): (&[Loose<ROW>], &mut [usize]),
    (planes, counts): (&mut [__m512i], &mut [Counts]),
    lane: &mut Lane<'_>,
) {
    let mut has_counts = false;
    for ((branch, list), len) in tree.branches.iter().zip(lists).zip(lens) {
        if *len > 0 {
            join::<BYTES>(branch, (list, std::mem::take(len)), tails, (planes, counts));
            has_counts = true;
        }
    }
    if has_counts {
        lane.add(tails, counts);
    }
}
