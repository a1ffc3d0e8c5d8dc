//! Listing a family's placements in the odd columns, as a tree of heads and their tails.
//!
//! The list does not depend on the lanes, so it is written once and run on every block.

use fearless_simd::prelude::*;

use super::candidates::Candidates;
use super::colour::{Colour, ColourRow};
use super::queens::Queens;
use super::tail::{Span, Tail, TailStore};
use crate::board::bits::{self, ODD};
use crate::search::outlined;

/// The tails that one head allows.
#[derive(Clone, Copy)]
pub(super) struct Tails<'a> {
    pub(super) singles: &'a [[Tail; 1]],
    pub(super) pairs: &'a [[Tail; 2]],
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
    tails: Span,
}

#[derive(Default)]
pub(super) struct Script {
    tail_rows: Vec<ColourRow>,
    tail_queens: usize,
    width: usize,
    pub(super) steps: Vec<Step>,
    tails: TailStore,
    /// The current head's tails, before they are paired.
    unpaired: Vec<Tail>,
    /// All tails, then those that the head allows at each depth.
    candidates: Vec<Candidates>,
}

impl Script {
    /// The step's tails, if it completes a head.
    #[inline(always)]
    pub(super) fn tails(&self, step: &Step) -> Option<Tails<'_>> {
        let (singles, pairs) = self.tails.get(&step.tails);
        (!step.tails.is_empty()).then_some(Tails {
            singles,
            pairs,
            queens: self.tail_queens,
            rows: &self.tail_rows,
            width: self.width,
        })
    }

    /// Lists every tail that a member of the family has beyond `head_rows`.
    pub(super) fn prepare(&mut self, colour: &Colour<'_>, head_rows: u32) {
        let tail_rows = colour.family.iter().fold(0, |all, rows| all | rows) & !head_rows;
        self.tail_rows = bits::members(tail_rows).map(|row| colour.row(row, ODD)).collect();
        self.tail_queens = colour.odd_queens() - bits::len(head_rows);
        self.width = colour.board.size() / 2;
        self.candidates
            .resize_with(self.candidates.len().max(bits::len(head_rows) + 2), Candidates::default);
        self.candidates[0] = Candidates::all(colour, tail_rows);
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
        self.tails.clear();
        self.descend(simd, colour, (pinned, pinned), 0, rows);
    }

    fn descend<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour<'_>,
        (head, queen): (Queens, Queens),
        depth: usize,
        rows: &[ColourRow],
    ) {
        let step = self.steps.len();
        self.steps.push(Step { depth, diagonals: queen.diagonals, tails: Span::default() });
        let (above, below) = self.candidates.split_at_mut(depth + 1);
        outlined(
            simd,
            #[inline(always)]
            || below[0].sift(simd, &above[depth], queen),
        );
        if let Some((&row, rest)) = rows.split_first() {
            for (_, queen) in head.joiners(row) {
                self.descend(simd, colour, (head.with(queen), queen), depth + 1, rest);
            }
        } else {
            self.steps[step].tails = outlined(
                simd,
                #[inline(always)]
                || {
                    let len = below[0].complete(simd, colour, head, &mut self.unpaired);
                    self.tails.add(simd, &self.unpaired, len)
                },
            );
        }
        // A step that leads to no tail is not worth sifting for.
        self.steps.pop_if(|last| last.depth == depth && last.tails.is_empty());
    }
}
