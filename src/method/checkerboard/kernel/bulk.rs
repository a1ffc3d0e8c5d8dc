//! The bulk kernel: list a colour's two quarters apart, and join them in bit slices.
//!
//! A colour's placement is one of each quarter, with no diagonal in common. The even quarter's are
//! listed by lane. One of the odd quarter is a *head*, on rows that its whole family shares, and a
//! *tail* of three or four queens. Each queen of a head sifts out over half of a list. What is left
//! is bit-sliced once, and then serves every tail of every member of the family.
//! `docs/kernel.md` has a worked example, and all the terms.
//!
//! ```text
//! for each pin (the head's first queens, if one script would be too long):
//!     write the script: every head after the pin, and each head's tails     script.rs
//!     for each block of lanes:
//!         list each lane's placements that the pin allows                   sieve.rs
//!         for each queen of each head, depth first:
//!             sift the lists by it                                          sieve.rs
//!             if the head is whole:
//!                 slice the lists into planes                               planes.rs
//!                 try its tails on them, and add to the table               join.rs
//! ```

use std::time::{Duration, Instant};

use fearless_simd::prelude::*;

use super::colour::{Colour, ColourRow};
use super::join::Join;
use super::queens::Queens;
use super::script::Script;
use super::sieve::{EvenLists, Lists};
use super::table::{Table, Tables};
use crate::board::bits::ODD;
use crate::search::bytes::ByteVectors;
use crate::search::{CancelToken, Stopped};

/// How the queens in the odd columns are divided.
pub(super) struct Division {
    head_rows: u32,
    /// The placements of the head's first queens. Each gets a script of its own.
    pub(super) pins: Vec<Queens>,
    /// The rest of the head's rows.
    rows: Vec<ColourRow>,
}

impl Division {
    /// Pins as few queens as keep a script within `script_bytes`.
    pub(super) fn new(colour: &Colour<'_>, tail: usize, script_bytes: usize) -> Self {
        let (quarter, head) = (colour.quarter(), colour.odd_queens() - tail);
        let pinned = (0..head).find(|&pinned| quarter.script_bytes(pinned) <= script_bytes);
        let head_rows = colour.shared_rows(head);
        let mut pinned_rows = colour.rows(head_rows, ODD);
        let rows = pinned_rows.split_off(pinned.unwrap_or(head));
        Self { head_rows, pins: Queens::all(&pinned_rows), rows }
    }
}

#[derive(Default)]
pub(super) struct Bulk {
    script: Script,
    /// The placements that are left after each queen of the current head.
    lists: Vec<Lists>,
    join: Join,
}

impl Bulk {
    /// It gives the time that went into scripts.
    #[inline(always)]
    pub(super) fn fill<S: Simd, B: ByteVectors>(
        &mut self,
        (simd, bytes): (S, B),
        colour: &Colour<'_>,
        Division { head_rows, pins, rows }: &Division,
        (even, tables): (&mut EvenLists, &mut Tables),
        cancel: &CancelToken,
    ) -> Result<Duration, Stopped> {
        self.script.prepare(colour, *head_rows);
        self.lists.resize_with(self.lists.len().max(rows.len() + 1), Lists::default);
        let mut writing_time = Duration::ZERO;

        for &pinned in pins {
            let start = Instant::now();
            self.script.write(simd, colour, pinned, rows);
            writing_time += start.elapsed();
            for block in 0..colour.blocks() {
                even.list(simd, (colour, block), pinned.diagonals, cancel)?;
                self.lists[0].load(even);
                bytes.outlined(
                    #[inline(always)]
                    || self.run_script((simd, bytes), tables.table(block), cancel),
                )?;
            }
        }
        Ok(writing_time)
    }

    #[inline(always)]
    fn run_script<S: Simd, B: ByteVectors>(
        &mut self,
        (simd, bytes): (S, B),
        mut table: Table<'_>,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        // Below a step that left every list empty, there is nothing to do.
        let mut deepest = usize::MAX;
        for step in &self.script.steps {
            if step.depth > deepest {
                continue;
            }
            cancel.check()?;
            let (above, below) = self.lists.split_at_mut(step.depth);
            let lists = &mut below[0];
            if let Some(parent) = above.last() {
                lists.sift(bytes, parent, step.diagonals);
            }
            deepest = if lists.longest() == 0 { step.depth } else { usize::MAX };
            match self.script.tails(step) {
                Some(tails) => self.join.count(bytes, lists, tails, &mut table),
                None => lists.checksums::<S, B>(simd),
            }
        }
        Ok(())
    }
}
