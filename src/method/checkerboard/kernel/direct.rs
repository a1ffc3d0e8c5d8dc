//! The direct kernel: search every placement, and add one to its cell.
//!
//! It takes the colours that are so crowded that nearly every branch dies early, and those
//! with too few queens for a tail. Members of the family share the search on the rows that they share.

use fearless_simd::prelude::*;

use super::colour::{Beyond, BlockSearch, Colour, ColourRow, HALF_BITS, commonest_row};
use super::table::{Table, Tables, WRAP};
use crate::board::bits::ODD;
use crate::method::checkerboard::terms::FAMILY_ROWS;
use crate::search::vector::{Leaves, Masks, Search, Starts};
use crate::search::{CancelToken, Stopped, outlined};

/// A *trunk* is a placement on all the rows that the family shares.
/// This many are gathered before the members go on from them. Fewer would leave the
/// members' vectors half empty, and more the L2 cache.
const TRUNKS_AT_ONCE: usize = 4096;

/// Rows that some members share. The tree of them is listed depth first.
struct Branch {
    depth: usize,
    rows: Vec<ColourRow>,
    /// The member whose last rows these are.
    member: Option<usize>,
}

/// Lists the branches of `members`, each with the rows that it still has to fill.
fn branches(colour: &Colour<'_>, mut members: Vec<(usize, u32)>, depth: usize) -> Vec<Branch> {
    let mut tree = Vec::new();
    while !members.is_empty() {
        let row = commonest_row(&members, colour.board.size());
        let mut sharing: Vec<_> = members
            .extract_if(.., |(_, rows)| row.is_none_or(|row| *rows >> row & 1 == 1))
            .collect();
        let shared = sharing.iter().fold(!0, |all, (_, rows)| all & rows);
        let member = (sharing.len() == 1).then(|| sharing[0].0);
        tree.push(Branch { depth, rows: colour.rows(shared, ODD), member });
        if member.is_none() {
            sharing.iter_mut().for_each(|(_, rows)| *rows ^= shared);
            tree.extend(branches(colour, sharing, depth + 1));
        }
    }
    tree
}

#[derive(Default)]
pub(super) struct Direct {
    shared: BlockSearch,
    /// The trunks, and the placements that each depth of branches has made of them.
    starts: [Starts; FAMILY_ROWS],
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
        let own_rows = colour.family.iter().map(|rows| rows & !shared_rows);
        let branches = branches(colour, own_rows.enumerate().collect(), 0);
        self.starts[0].clear();
        for block in 0..colour.blocks() {
            let tally = Tally { colour, table: tables.table(block), member: 0 };
            let mut trunks = Trunks {
                starts: &mut self.starts,
                search: &mut self.own,
                branches: &branches,
                tally,
                cancel,
            };
            self.shared.run(simd, (colour, block), beyond, &mut trunks, cancel)?;
            trunks.finish_trunks(simd)?;
        }
        Ok(())
    }
}

/// Gathers the placements on the shared rows, and finishes them for each member.
struct Trunks<'a> {
    starts: &'a mut [Starts; FAMILY_ROWS],
    search: &'a mut Search,
    branches: &'a [Branch],
    tally: Tally<'a>,
    cancel: &'a CancelToken,
}

impl Trunks<'_> {
    #[inline(always)]
    fn finish_trunks<S: Simd>(&mut self, simd: S) -> Result<(), Stopped> {
        outlined(
            simd,
            #[inline(always)]
            || {
                for Branch { depth, rows, member } in self.branches {
                    let (above, below) = self.starts.split_at_mut(depth + 1);
                    if let Some(member) = *member {
                        self.tally.member = member;
                        self.search.run(
                            simd,
                            rows,
                            &above[*depth],
                            &mut self.tally,
                            self.cancel,
                        )?;
                    } else {
                        below[0].clear();
                        self.search.run(simd, rows, &above[*depth], &mut below[0], self.cancel)?;
                    }
                }
                self.starts[0].clear();
                Ok(())
            },
        )
    }
}

impl Leaves for Trunks<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, free: Masks<S::u32s>, tags: S::u32s, live: usize) {
        self.starts[0].take::<S>(free, tags, live);
    }

    #[inline(always)]
    fn end_batch<S: Simd>(&mut self, simd: S) -> Result<(), Stopped> {
        if self.starts[0].len() < TRUNKS_AT_ONCE { Ok(()) } else { self.finish_trunks(simd) }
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
        let (index, low) = (&self.colour.index, &mut *self.table.low);
        let (first, stride) = (self.colour.entry(0, self.member), self.colour.entry(1, 0));
        for &key in &keys.as_slice()[..live] {
            // Columns that no term has go to a spare entry, which saves a branch.
            let set = index.number(key & 0xffff);
            let at = first + set * stride + (key >> HALF_BITS) as usize;
            let wrapped;
            (low[at], wrapped) = low[at].overflowing_add(1);
            if wrapped && set < index.len() {
                self.table.high.carry(at, 1, WRAP);
            }
        }
    }
}
