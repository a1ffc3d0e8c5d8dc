//! Growing one lane's lists along the trunk, from level to level of the ladder.

use std::arch::x86_64::__m512i;
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::heads::TAILS;
use super::numbering::MOST_BYTES;
use super::sift::{BLOCK, Loose, SPARE, read_block, sift};
use super::tree::{Row, Tree};
use crate::method::checkerboard::colours::Ladder;
use crate::method::checkerboard::kernel::storage::Pages;
use crate::search::{CancelToken, Stopped};

/// The most placements in one list of a portion.
const LONGEST: usize = 1 << 15;
const ROW: usize = LONGEST + SPARE;
/// All that it takes beside its two arenas.
pub(super) const SCRATCH_BYTES: usize = 2 * size_of::<Loose<ROW>>();

/// Why a portion's lists were not grown.
pub(super) enum Setback {
    TooLarge,
    Stopped,
}

impl From<Stopped> for Setback {
    fn from(Stopped: Stopped) -> Self {
        Self::Stopped
    }
}

/// A list for each set of one level.
#[derive(Default)]
pub(super) struct Level {
    arena: Pages,
    /// The vectors of each list.
    lists: Vec<Range<u32>>,
    /// The bytes of a placement.
    width: usize,
}

impl Level {
    fn used(&self) -> usize {
        self.lists.last().map_or(0, |last| last.end as usize)
    }

    /// How much it takes of the room in its arena, or in a list.
    fn share(&self, capacity: usize) -> f64 {
        let longest = self.lists.iter().map(|list| list.end - list.start).max().unwrap_or(0);
        let longest = longest as usize / self.width * BLOCK;
        f64::max(self.used() as f64 / capacity as f64, longest as f64 / LONGEST as f64)
    }

    /// The blocks of a parent in the ladder, and its column.
    #[inline(always)]
    pub(super) fn parent(&self, entry: u32) -> (&[__m512i], usize) {
        let list = &self.lists[entry as usize >> 4];
        (&cast_slice(&self.arena)[list.start as usize..list.end as usize], entry as usize % TAILS)
    }

    /// Adds the next set's list, if the arena has room within these `vectors`.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,bmi2")]
    fn close<const BYTES: usize>(
        &mut self,
        list: (&Loose<ROW>, usize),
        vectors: usize,
    ) -> Result<(), Setback> {
        let (start, arena) =
            (self.used(), &mut cast_slice_mut::<u8, __m512i>(&mut self.arena)[..vectors]);
        let end = start + list.1.div_ceil(BLOCK) * BYTES;
        let blocks = arena.get_mut(start..end).ok_or(Setback::TooLarge)?.as_chunks_mut::<BYTES>().0;
        for (number, block) in blocks.iter_mut().enumerate() {
            *block = read_block(list, number * BLOCK);
        }
        self.lists.push(start as u32..end as u32);
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Trunk {
    pub(super) last: Level,
    next: Level,
    /// The vectors that an arena may hold.
    capacity: usize,
    loose: Pages,
}

impl Trunk {
    pub(super) fn prepare(&mut self, arena_bytes: usize) {
        // One block always fits, and so does a portion that cannot be cut.
        self.capacity = (arena_bytes / size_of::<__m512i>()).max(MOST_BYTES);
        for level in [&mut self.last, &mut self.next] {
            level.arena.grow(self.capacity * size_of::<__m512i>());
        }
        self.loose.grow(SCRATCH_BYTES);
    }

    /// Makes the last level from some even `placements`, with each queen of the trunk in its `open`
    /// columns. It gives the largest share of the room that a level took.
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi2,popcnt")]
    pub(super) fn grow(
        &mut self,
        (ladder, tree): (&Ladder, &Tree),
        (placements, open): (&[u64], &[u32]),
        cancel: &CancelToken,
    ) -> Result<f64, Setback> {
        let (numbering, rows) = (&tree.numbering, &tree.trunk);
        let width =
            |level: usize| if level == rows.len() { numbering.narrow } else { numbering.wide };
        with_bytes!(width(0), self.begin(tree, placements))?;
        let mut share = self.last.share(self.capacity);
        for (level, (row, &open)) in (1..).zip(rows.iter().zip(open)) {
            cancel.check()?;
            with_bytes!(width(level), self.climb(ladder.level(level), (row, open)))?;
            share = share.max(self.last.share(self.capacity));
        }
        Ok(share)
    }

    #[target_feature(enable = "avx512f,avx512bw,bmi2")]
    fn begin<const BYTES: usize>(
        &mut self,
        tree: &Tree,
        placements: &[u64],
    ) -> Result<(), Setback> {
        let loose = &mut cast_slice_mut::<u8, Loose<ROW>>(&mut self.loose)[0];
        if placements.len() > LONGEST {
            return Err(Setback::TooLarge);
        }
        for (at, &diagonals) in placements.iter().enumerate() {
            let bytes = tree.numbering.placement(diagonals).to_le_bytes();
            (0..BYTES).for_each(|byte| loose[byte][at] = bytes[byte]);
        }
        self.last.lists.clear();
        self.last.width = BYTES;
        self.last.close::<BYTES>((loose, placements.len()), self.capacity)
    }

    /// Makes the next level, whose `sets` are given by their parents.
    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi2,popcnt")]
    fn climb<const BYTES: usize>(
        &mut self,
        sets: std::slice::ChunksExact<'_, u32>,
        (row, open): (&Row, u32),
    ) -> Result<(), Setback> {
        let Self { last, next, capacity, .. } = self;
        let [one, other] = cast_slice_mut::<u8, Loose<ROW>>(&mut self.loose) else {
            unreachable!()
        };
        let (mut growing, mut waiting, mut waiting_len) = (one, other, None);
        next.lists.clear();
        next.width = BYTES;
        for parents in sets {
            let mut len = 0;
            for &entry in parents.iter().filter(|&&entry| open >> (entry as usize % TAILS) & 1 == 1)
            {
                let (mut blocks, column) = last.parent(entry);
                let queen = row.queens[column];
                while let Some(block) = blocks.split_off(..last.width) {
                    len = sift::<BYTES, ROW>(block, &queen, (growing, len));
                }
            }
            // A list that is too long has only overwritten itself.
            if len > LONGEST {
                return Err(Setback::TooLarge);
            }
            // A list is closed one set late, so that its bytes have left the store buffer.
            if let Some(len) = waiting_len.replace(len) {
                next.close::<BYTES>((waiting, len), *capacity)?;
            }
            std::mem::swap(&mut growing, &mut waiting);
        }
        next.close::<BYTES>((waiting, waiting_len.unwrap_or(0)), *capacity)?;
        std::mem::swap(last, next);
        Ok(())
    }
}
