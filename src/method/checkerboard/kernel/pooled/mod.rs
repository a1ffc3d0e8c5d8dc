//! The pooled kernel: one lane at a time, with all placements that have the same columns in one list.
//!
//! The bulk kernel keeps each head apart, which leaves its vectors a third full. Pooled lists fill
//! them, and so repay one more level of sifting, for tails of only two queens. It needs AVX-512 with
//! VBMI2 and GFNI. `docs/kernel.md` has a worked example.
//!
//! ```text
//! for each lane, and each portion of its even quarter's placements:        mod.rs
//!     for each row of the trunk, which the whole family shares:             trunk.rs
//!         for each set of columns: sift its parents' lists into one         sift.rs
//!     for each head, which is a set of one more column:
//!         for each branch, whose members share one more row:                branches.rs
//!             sift the head's parents into a list that is never stored      crown.rs
//!             slice that into planes, and try every tail of two on them     join.rs
//!         add to the cells of the head's tails                              cells.rs
//! ```

/// Calls a method with the bytes of a placement as its constant.
macro_rules! with_bytes {
    ($bytes:expr, $owner:ident.$method:ident $arguments:tt) => {
        match $bytes {
            4 => $owner.$method::<4> $arguments,
            5 => $owner.$method::<5> $arguments,
            6 => $owner.$method::<6> $arguments,
            7 => $owner.$method::<7> $arguments,
            _ => $owner.$method::<8> $arguments,
        }
    };
}

/// Runs the body for each number below a constant of up to 15. The compiler does not always unroll such a
/// loop, and its values then leave their registers.
macro_rules! unrolled {
    ($index:ident < $count:ident, $body:block) => {
        unrolled!($index < $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
    };
    ($index:ident < $count:ident, $body:block, $($number:literal)*) => {
        $({
            let $index = $number;
            if $index < $count $body
        })*
    };
}

mod branches;
mod cells;
mod crown;
mod heads;
mod join;
mod numbering;
mod sift;
#[cfg(test)]
mod tests;
mod tree;
mod trunk;

use std::time::{Duration, Instant};

use fearless_simd::{Level, kernel};

use self::cells::{Cells, Lane};
use self::crown::Crown;
use self::heads::Heads;
pub(super) use self::tree::Tree;
use self::trunk::{Setback, Trunk};
use super::choice::KernelChoice;
use super::colour::Colour;
use super::sieve::EvenLists;
use super::table::{LANES_AT_ONCE, Tables};
use super::{POOLED_BYTES_PER_SET, POOLED_SCRATCH};
use crate::board::bits;
use crate::search::{CancelToken, Stopped, outlined};

/// The share of the room that a portion aims at. With more, too many would have to be done again.
const FULLNESS: f64 = 0.8;
/// The placements in a portion, until one has shown how they grow.
const FIRST_PORTION: f64 = 512.0;

// The budget is the same on every architecture, so it has its own figures.
const _: () = assert!(trunk::SCRATCH_BYTES + crown::SCRATCH_BYTES <= POOLED_SCRATCH);
const _: () = assert!(cells::BYTES_PER_SET + heads::BYTES_PER_SET <= POOLED_BYTES_PER_SET);

pub(super) fn runs_on(level: Level) -> bool {
    level.as_avx512().is_some()
}

#[derive(Default)]
pub(super) struct Pooled {
    trunk: Trunk,
    crown: Crown,
    cells: Cells,
}

/// What the lanes of one fill have in common.
struct Fill<'a> {
    heads: Heads,
    tree: &'a Tree,
    /// The share of the room that one even placement takes, as lately seen.
    growth: f64,
    cancel: &'a CancelToken,
}

impl Pooled {
    /// It gives the time that went into its tables.
    pub(super) fn fill(
        &mut self,
        (colour, tree): (&Colour<'_>, &Tree),
        choice: KernelChoice,
        (even, tables): (&mut EvenLists, &mut Tables),
        cancel: &CancelToken,
    ) -> Result<Duration, Stopped> {
        let start = Instant::now();
        let heads = Heads::new(&colour.index.sets, tree.post);
        let mut fill = Fill { heads, tree, growth: FULLNESS / FIRST_PORTION, cancel };
        self.trunk.prepare(choice.arena_bytes);
        self.crown.prepare();
        self.cells.prepare(colour, choice.spill_bits);
        let setup_time = start.elapsed();
        fill_blocks(tree.simd, self, (colour, &mut fill), (even, tables)).map(|()| setup_time)
    }
}

kernel!(
    fn fill_blocks(
        simd: Avx512,
        pooled: &mut Pooled,
        work: (&Colour<'_>, &mut Fill<'_>),
        memory: (&mut EvenLists, &mut Tables),
    ) -> Result<(), Stopped> {
        let ((colour, fill), (even, tables)) = (work, memory);
        for block in 0..colour.blocks() {
            even.list(simd, (colour, block), 0, fill.cancel)?;
            let lanes = (colour.lanes.len() - block * colour.block_lanes).min(colour.block_lanes);
            for first in (0..lanes).step_by(LANES_AT_ONCE) {
                for lane in 0..LANES_AT_ONCE {
                    fill.lane(
                        (&mut pooled.trunk, &mut pooled.crown),
                        even.of(first + lane),
                        pooled.cells.lane(lane),
                    )?;
                }
                pooled.cells.hand_over(colour, &mut tables.table(block), first);
            }
        }
        Ok(())
    }
);

impl Fill<'_> {
    /// Takes the even `placements` in portions whose levels fit an arena. Their cells add up.
    ///
    /// A portion that proves too large is halved: by its placements, and at last by the columns of one
    /// of the trunk's queens. That can go on down to lists of one placement, so no arena is too small.
    #[target_feature(
        enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni,bmi2,popcnt"
    )]
    fn lane(
        &mut self,
        (trunk, crown): (&mut Trunk, &mut Crown),
        placements: &[u64],
        mut lane: Lane<'_>,
    ) -> Result<(), Stopped> {
        let all_open = Vec::from_iter(self.tree.trunk.iter().map(|row| row.open));
        let (mut rest, mut halves) = (placements, Vec::new());
        while let Some((portion, mut open)) = halves.pop().or_else(|| {
            let portions = (rest.len() as f64 * self.growth / FULLNESS) as usize + 1;
            let portion = rest.split_off(..rest.len().div_ceil(portions))?;
            (!portion.is_empty()).then(|| (portion, all_open.clone()))
        }) {
            match trunk.grow((&self.heads.ladder, self.tree), (portion, &open), self.cancel) {
                Ok(share) => {
                    self.growth = self.growth.midpoint(share / portion.len() as f64);
                    self.cancel.check()?;
                    let (heads, tree) = (&self.heads, self.tree);
                    outlined(tree.simd, || {
                        with_bytes!(
                            tree.numbering.narrow,
                            crown.count((heads, tree), &trunk.last, &mut lane)
                        )
                    });
                }
                Err(Setback::Stopped) => return Err(Stopped),
                Err(Setback::TooLarge) if portion.len() > 1 => {
                    self.growth = self.growth.max(1.0 / portion.len() as f64);
                    halves.extend(
                        portion.chunks(portion.len().div_ceil(2)).map(|it| (it, open.clone())),
                    );
                }
                Err(Setback::TooLarge) => {
                    let widest =
                        (0..open.len()).max_by_key(|&row| bits::len(open[row])).unwrap_or(0);
                    let half = bits::from_members(bits::members(open[widest]).step_by(2));
                    let mut other = open.clone();
                    (open[widest], other[widest]) = (half, open[widest] ^ half);
                    halves.extend([(portion, open), (portion, other)]);
                }
            }
        }
        Ok(())
    }
}
