//! The bulk kernel: list a colour's two quarters apart, and join them in bit slices.
//!
//! A placement is a part in the even columns and a part in the odd ones that share no
//! diagonal. The even parts are listed by lane. An odd part is a *head*, on rows that its
//! whole family shares, and a *tail* of three or four queens. Each queen of a head sifts out
//! over half of the even parts. What is left is bit-sliced once, and then serves every tail
//! of every member of the family.

use fearless_simd::prelude::*;

use super::colour::{Beyond, BlockSearch, Colour};
use super::join::Squares;
use super::queens::Queens;
use super::script::Script;
use super::sieve::{Collector, Lists};
use super::table::{Table, Tables};
use crate::board::bits::ODD;
use crate::search::{CancelToken, Stopped, outlined};

/// How the queens in the odd columns are divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Division {
    /// The head's first queens. Each of their placements gets a script of its own.
    pub(crate) pinned: usize,
    pub(crate) tail: usize,
}

#[derive(Default)]
pub(super) struct Bulk {
    script: Script,
    search: BlockSearch,
    collector: Collector,
    /// The even parts that are left after each queen of the current head.
    lists: Vec<Lists>,
    squares: Squares,
}

impl Bulk {
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour<'_>,
        division: Division,
        tables: &mut Tables,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        let head_rows = colour.shared_rows(colour.odd_queens() - division.tail);
        self.script.prepare(colour, head_rows);
        let head_rows = colour.rows(head_rows, ODD);
        let (pinned_rows, rows) = head_rows.split_at(division.pinned);
        self.lists.resize_with(self.lists.len().max(rows.len() + 1), Lists::default);

        for pinned in Queens::all(pinned_rows) {
            self.script.write(simd, colour, pinned, rows);
            for block in 0..colour.blocks::<S>() {
                self.collector.clear();
                let beyond = Beyond { diagonals: pinned.diagonals, rows: &[] };
                self.search.run(simd, (colour, block), beyond, &mut self.collector, cancel)?;
                self.lists[0].load(&self.collector);
                outlined(
                    simd,
                    #[inline(always)]
                    || self.run_script(simd, tables.table(block), cancel),
                )?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn run_script<S: Simd>(
        &mut self,
        simd: S,
        mut table: Table<'_>,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        for step in &self.script.steps {
            cancel.check()?;
            let (above, below) = self.lists.split_at_mut(step.depth);
            let lists = &mut below[0];
            if let Some(parent) = above.last() {
                lists.sift(simd, parent, step.diagonals);
            }
            match self.script.tails(step) {
                Some(tails) => self.squares.count(simd, lists, tails, &mut table),
                None => lists.seal(simd),
            }
        }
        Ok(())
    }
}
