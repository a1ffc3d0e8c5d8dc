//! One colour's cells, held from cut to cut.
//!
//! The members' values for a cell lie side by side, so that one look-up serves the whole family.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;

use super::strips::Strip;
use crate::method::checkerboard::colours::{Part, RowShape, Rows, Shapes};
use crate::method::checkerboard::kernel::colour::Colour;
use crate::method::checkerboard::kernel::table::{Digit, Tables};
use crate::search::{CancelToken, Stopped, outlined};

/// Members that are multiplied side by side. The last group reads on into values that it ignores.
pub(super) const GROUP: usize = 8;

pub(super) struct Cells {
    pub(super) shapes: Shapes,
    /// The rows that each member's values are for.
    rows: Vec<Option<RowShape>>,
    /// What the few large values have beyond their stored part, by their place.
    spills: BTreeMap<usize, u64>,
}

impl Cells {
    pub(super) fn new(shapes: Shapes, members: usize) -> Self {
        Self { shapes, rows: vec![None; members], spills: BTreeMap::new() }
    }

    /// The values that it needs room for.
    pub(super) fn len(&self) -> usize {
        self.shapes.cells * self.rows.len() + GROUP
    }

    /// Returns the members that must be filled for these rows.
    pub(super) fn forget_all_but(&mut self, rows: &Rows) -> Vec<usize> {
        let members = self.rows.len();
        for (member, held) in self.rows.iter_mut().enumerate() {
            held.take_if(|held| *held != rows.shape(member));
        }
        self.spills.retain(|place, _| self.rows[place % members].is_some());
        (0..members).filter(|&member| self.rows[member].is_none()).collect()
    }

    /// Call it only once every member is filled, so that a stop leaves no member half held.
    pub(super) fn remember(&mut self, rows: &Rows) {
        self.rows = (0..self.rows.len()).map(|member| Some(rows.shape(member))).collect();
    }

    pub(super) fn has_spills(&self) -> bool {
        !self.spills.is_empty()
    }

    /// Each member whose value for the cell has spilled, and by how much.
    pub(super) fn spills(&self, cell: usize) -> impl Iterator<Item = (usize, u64)> {
        let places = cell * self.rows.len()..(cell + 1) * self.rows.len();
        self.spills.range(places).map(|(place, &spilled)| (place % self.rows.len(), spilled))
    }

    /// Takes over the tables that were filled for a part and a strip.
    #[inline(always)]
    pub(super) fn copy<S: Simd>(
        &mut self,
        simd: S,
        (filled, tables): (&Colour<'_>, &Tables),
        (part, strip): (&Part, &Strip),
        values: &mut [u16],
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        let (members, per_member) = (self.rows.len(), filled.blocks() * filled.block_lanes);
        let mut read = vec![0; per_member * part.len()];
        for (digit, digit_place) in tables.digits() {
            for (number, set) in self.shapes.sets[..strip.sets].iter().enumerate() {
                cancel.check()?;
                for (member, cells) in read.chunks_exact_mut(per_member).enumerate() {
                    tables.read(simd, filled.entry(number, member), digit, cells);
                }
                let first = set.offset * members;
                let values = &mut values[first..][..self.shapes.lanes_of(number) * members];
                for (&member, cells) in part.iter().zip(read.chunks_exact(per_member)) {
                    let places = strip.lanes.iter().map(|lane| lane * members + member).zip(cells);
                    match digit {
                        Digit::Stored => outlined(
                            simd,
                            #[inline(always)]
                            || places.for_each(|(place, &cell)| values[place] = cell),
                        ),
                        Digit::Spills => self.spills.extend(
                            places.filter(|&(_, &spills)| spills > 0).map(|(place, &spills)| {
                                (first + place, u64::from(spills) << digit_place)
                            }),
                        ),
                    }
                }
            }
        }
        Ok(())
    }
}
