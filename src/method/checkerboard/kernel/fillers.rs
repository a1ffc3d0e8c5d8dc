//! Filling one colour's tables, by whichever kernel suits it.

use std::time::Duration;

use fearless_simd::prelude::*;

use super::bulk::{Bulk, Division};
use super::choice::{KernelChoice, Quarter, Strategy, unpooled};
use super::colour::Colour;
use super::direct::Direct;
use super::pooled::{self, Pooled, Tree};
use super::sieve::EvenLists;
use super::table::Tables;
use crate::search::bytes::ByteVectors;
use crate::search::{CancelToken, Stopped, outlined};

/// A kernel, and what it makes of a colour's rows.
pub(super) enum Filling {
    Direct,
    Bulk(Division),
    Pooled(Box<Tree>),
}

impl Filling {
    pub(super) fn choose<S: Simd>(simd: S, colour: &Colour<'_>, choice: KernelChoice) -> Self {
        let can_pool = choice.arena_bytes > 0 && pooled::runs_on(simd.level());
        let quarter = Quarter { can_pool, ..colour.quarter() };
        let of = |strategy: Strategy| match strategy {
            Strategy::Direct => Some(Self::Direct),
            Strategy::Bulk(tail) => {
                Some(Self::Bulk(Division::new(colour, tail, choice.script_bytes)))
            }
            Strategy::Pooled => {
                Tree::new(simd.level(), colour).map(|tree| Self::Pooled(Box::new(tree)))
            }
        };
        of((choice.choose)(quarter)).or_else(|| of(unpooled(quarter))).unwrap_or(Self::Direct)
    }
}

#[derive(Default)]
pub(super) struct Fillers {
    even: EvenLists,
    bulk: Bulk,
    direct: Direct,
    pooled: Pooled,
}

impl Fillers {
    /// Fills the tables afresh.
    #[inline(always)]
    pub(super) fn fill<S: Simd, B: ByteVectors>(
        &mut self,
        (simd, bytes): (S, B),
        (colour, choice): (&Colour<'_>, KernelChoice),
        tables: &mut Tables,
        cancel: &CancelToken,
    ) -> Result<(), Stopped> {
        tables.reset(colour.blocks(), colour.cells(), choice.spill_bits);
        self.run(
            (simd, bytes),
            (colour, choice),
            &Filling::choose(simd, colour, choice),
            tables,
            cancel,
        )?;
        tables.finish();
        Ok(())
    }

    /// It gives the part of its time that does not grow with the lanes.
    pub(super) fn run<S: Simd, B: ByteVectors>(
        &mut self,
        (simd, bytes): (S, B),
        (colour, choice): (&Colour<'_>, KernelChoice),
        filling: &Filling,
        tables: &mut Tables,
        cancel: &CancelToken,
    ) -> Result<Duration, Stopped> {
        outlined(
            simd,
            #[inline(always)]
            || match filling {
                Filling::Direct => {
                    self.direct.fill(simd, colour, tables, cancel).map(|()| Duration::ZERO)
                }
                Filling::Bulk(division) => self.bulk.fill(
                    (simd, bytes),
                    colour,
                    division,
                    (&mut self.even, tables),
                    cancel,
                ),
                Filling::Pooled(tree) => {
                    self.pooled.fill((colour, tree), choice, (&mut self.even, tables), cancel)
                }
            },
        )
    }
}
