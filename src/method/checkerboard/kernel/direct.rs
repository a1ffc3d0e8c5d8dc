//! The direct kernel: search every placement, and add one to its cell.
//!
//! It takes the colours that are so crowded that nearly every branch dies early, and those
//! with too few queens for a tail. The rows that the family shares are searched once; each
//! member then goes on from there.

use fearless_simd::prelude::*;

use super::colour::{Beyond, BlockSearch, Colour, ColourRow, HALF_BITS};
use super::table::{Table, Tables};
use crate::board::bits::ODD;
use crate::search::vector::{Leaves, Masks, Search, Starts};
use crate::search::{CancelToken, Stopped, outlined};

/// Heads that are gathered before the members go on from them. Fewer would leave the
/// members' vectors half empty, and more the L2 cache.
const HEADS_AT_ONCE: usize = 8192;

#[derive(Default)]
pub(super) struct Direct {
    shared: BlockSearch,
    heads: Starts,
    own: Search,
}

impl Direct {
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour<'_>,
        tables: &mut Tables,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        let shared_rows = colour.shared_rows(usize::MAX);
        let beyond = Beyond { diagonals: 0, rows: &colour.rows(shared_rows, ODD) };
        let own_rows: Vec<_> =
            colour.family.iter().map(|rows| colour.rows(rows & !shared_rows, ODD)).collect();
        self.heads.clear();
        for block in 0..colour.blocks() {
            let tally = Tally { colour, table: tables.table(block), member: 0 };
            let mut fan = Fan {
                heads: &mut self.heads,
                search: &mut self.own,
                own_rows: &own_rows,
                tally,
                cancel,
            };
            self.shared.run(simd, (colour, block), beyond, &mut fan, cancel)?;
            fan.finish_heads(simd)?;
        }
        Ok(())
    }
}

/// Gathers the placements on the shared rows, and finishes them for each member.
struct Fan<'a> {
    heads: &'a mut Starts,
    search: &'a mut Search,
    own_rows: &'a [Vec<ColourRow>],
    tally: Tally<'a>,
    cancel: &'a CancelToken,
}

impl Fan<'_> {
    #[inline(always)]
    fn finish_heads<S: Simd>(&mut self, simd: S) -> Result<(), Stopped> {
        outlined(
            simd,
            #[inline(always)]
            || {
                for (member, rows) in self.own_rows.iter().enumerate() {
                    self.tally.member = member;
                    self.search.run(simd, rows, self.heads, &mut self.tally, self.cancel)?;
                }
                self.heads.clear();
                Ok(())
            },
        )
    }
}

impl Leaves for Fan<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, free: Masks<S::u32s>, tags: S::u32s, live: usize) {
        self.heads.take::<S>(free, tags, live);
    }

    #[inline(always)]
    fn end_batch<S: Simd>(&mut self, simd: S) -> Result<(), Stopped> {
        if self.heads.len() < HEADS_AT_ONCE { Ok(()) } else { self.finish_heads(simd) }
    }
}

struct Tally<'a> {
    colour: &'a Colour<'a>,
    table: Table<'a>,
    member: usize,
}

impl Leaves for Tally<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, free: Masks<S::u32s>, tags: S::u32s, live: usize) {
        let keys = tags | !free.columns >> HALF_BITS;
        for &key in &keys.as_slice()[..live] {
            // Columns that no term has go to a spare line, which saves a branch.
            let set = self.colour.index.number(key & 0xffff);
            let at = self.colour.line(set, self.member) + (key >> HALF_BITS) as usize;
            let wrapped;
            (self.table.low[at], wrapped) = self.table.low[at].overflowing_add(1);
            if wrapped && set < self.colour.index.len {
                self.table.high.carry(at, 1);
            }
        }
    }
}
