//! Listing a family's placements in the odd columns, as a tree of heads and their tails.
//!
//! The list does not depend on the lanes, so it is written once and run on every block.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::colour::{Colour, ColourRow};
use super::queens::Queens;
use super::stems::{Branching, TIP_ROW_BITS, TailRow};
use super::tail::{LOOKAHEAD, Stem, Tip};
use crate::board::bits::{self, ODD};
use crate::search::outlined;

/// The tails that one head allows.
#[derive(Clone, Copy)]
pub(super) struct Tails<'a> {
    pub(super) stems: &'a [Stem],
    /// With [`LOOKAHEAD`] more than the stems have.
    pub(super) tips: &'a [Tip],
    /// In each tail.
    pub(super) queens: usize,
    /// Every row that some tail has. Square `i * width + column` is on the `i`th.
    pub(super) rows: &'a [ColourRow],
    pub(super) width: usize,
}

/// One queen of a head. The tree of heads is listed depth first, from a root with no queen.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) depth: usize,
    pub(super) diagonals: u64,
    /// Empty unless the head is whole.
    stems: Range<usize>,
    tips: Range<usize>,
}

/// A stem whose tips are still to be listed.
#[derive(Clone, Copy)]
struct BareStem {
    stem: Stem,
    branching: usize,
    /// With those of the head.
    columns: u32,
    tips: u64,
}

#[derive(Default)]
pub(super) struct Script {
    tail_rows: Vec<ColourRow>,
    tail_queens: usize,
    width: usize,
    branchings: Vec<Branching>,
    pub(super) steps: Vec<Step>,
    stems: Vec<Stem>,
    tips: Vec<Tip>,
    /// The current head's stems, by their number of tips. Listed in that order, the loop over a
    /// stem's tips nearly always ends where the last one did, and so is predicted.
    bare_stems: Vec<Vec<BareStem>>,
}

impl Script {
    /// The step's tails, if it completes a head.
    #[inline(always)]
    pub(super) fn tails(&self, step: &Step) -> Option<Tails<'_>> {
        (!step.stems.is_empty()).then(|| Tails {
            stems: &self.stems[step.stems.clone()],
            tips: &self.tips[step.tips.start..step.tips.end + LOOKAHEAD],
            queens: self.tail_queens,
            rows: &self.tail_rows,
            width: self.width,
        })
    }

    /// Readies it for the tails that the family has beyond `head_rows`.
    pub(super) fn prepare(&mut self, colour: &Colour<'_>, head_rows: u32) {
        let tail_rows = colour.family.iter().fold(0, |all, rows| all | rows) & !head_rows;
        self.tail_rows = bits::members(tail_rows).map(|row| colour.row(row, ODD)).collect();
        self.tail_queens = colour.odd_queens() - bits::len(head_rows);
        self.width = colour.board.size() / 2;
        self.branchings = Branching::all(colour, tail_rows);
        self.bare_stems.resize_with(u64::BITS as usize + 1, Vec::new);
    }

    /// Lists the placements that add a queen on each of `rows`, and a tail, to `pinned`.
    pub(super) fn write<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour<'_>,
        pinned: Queens,
        rows: &[ColourRow],
    ) {
        self.steps.clear();
        self.stems.clear();
        self.tips.clear();
        self.descend(simd, colour, (pinned, pinned), 0, rows);
        self.tips.extend([Tip::default(); LOOKAHEAD]);
    }

    fn descend<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour<'_>,
        (head, queen): (Queens, Queens),
        depth: usize,
        rows: &[ColourRow],
    ) {
        let (stems, tips) = (self.stems.len(), self.tips.len());
        if rows.is_empty() {
            outlined(
                simd,
                #[inline(always)]
                || self.add_tails(colour, head),
            );
        }
        let (stems, tips) = (stems..self.stems.len(), tips..self.tips.len());
        self.steps.push(Step { depth, diagonals: queen.diagonals, stems, tips });
        if let Some((&row, rest)) = rows.split_first() {
            for (_, queen) in head.joiners(row) {
                self.descend(simd, colour, (head.with(queen), queen), depth + 1, rest);
            }
        }
        // A step that leads to no tail is not worth sifting for.
        self.steps.pop_if(|last| last.depth == depth && last.stems.is_empty());
    }

    #[inline(always)]
    fn add_tails(&mut self, colour: &Colour<'_>, head: Queens) {
        for (number, branching) in self.branchings.iter().enumerate() {
            let mut add_stem = |queens: Queens, squares: [u8; 3]| {
                let tips = branching.tips(queens, colour.index.completions(queens.columns));
                let stem = Stem { squares, tips: tips.count_ones() as u8 };
                let bare = BareStem { stem, branching: number, columns: queens.columns, tips };
                self.bare_stems[usize::from(stem.tips)].push(bare);
            };
            for (first, queens) in joined(head, branching.stem_rows[0]) {
                for (second, queens) in joined(queens, branching.stem_rows[1]) {
                    match branching.stem_rows.get(2) {
                        None => add_stem(queens, [first, second, 0]),
                        Some(&row) => {
                            for (third, queens) in joined(queens, row) {
                                add_stem(queens, [first, second, third]);
                            }
                        }
                    }
                }
            }
        }
        self.bare_stems[0].clear();
        for bare_stems in &mut self.bare_stems {
            for BareStem { stem, branching, columns, mut tips } in bare_stems.drain(..) {
                let branching = &self.branchings[branching];
                self.stems.push(stem);
                self.tips.extend((0..stem.tips).map(|_| {
                    let bit = tips.trailing_zeros() as usize % 64;
                    tips &= tips - 1;
                    let (place, column) = (bit / TIP_ROW_BITS, bit % TIP_ROW_BITS);
                    let entry = colour.entry(
                        colour.index.number(columns | 1 << column),
                        branching.members[place],
                    );
                    Tip::new(entry, branching.tip_rows[place].first_square + column)
                }));
            }
        }
    }
}

/// `queens` with each that can join them on a row, and that one's square.
#[inline(always)]
fn joined(
    queens: Queens,
    TailRow { row, first_square }: TailRow,
) -> impl Iterator<Item = (u8, Queens)> {
    queens
        .joiners(row)
        .map(move |(column, queen)| ((first_square + column) as u8, queens.with(queen)))
}
